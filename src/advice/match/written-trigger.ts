import { readCommand, spellingToken, token, WELL_KNOWN_PROGRAMS } from "../../calls/index.ts";
import type { CallPattern, LessonContent, Trigger } from "../../core/records/lesson-content.ts";
import { RECOMMENDS, REMINDS, RULES_OUT, RULES_OUT_BEFORE, splitSentences } from "../../text/index.ts";

const CACHE_SIZE = 5000;
const triggers = new Map<string, WrittenTrigger>();

export interface WrittenTrigger extends Trigger {
  /** Those of `calls` that are ruled out whatever has run before. */
  bans?: CallPattern[];
}

/** The calls that a hand-written lesson speaks against and for. Only taboos and rules speak against any. */
export function writtenTrigger(lesson: LessonContent): WrittenTrigger {
  const { kind, title, symptom, body, steps } = lesson;
  const key = JSON.stringify([kind, title, symptom, body, steps]);
  if (triggers.size >= CACHE_SIZE) triggers.clear();
  const trigger = triggers.get(key) ?? readLesson(lesson);
  triggers.set(key, trigger);
  return trigger;
}

function readLesson({ kind, title, symptom = "", body = "", steps = [] }: LessonContent): WrittenTrigger {
  const rulings = [title, body, ...steps]
    .flatMap((text) => splitSentences(text, ";"))
    .map((sentence) => readRule(sentence.trimEnd()));
  const remedies = rulings.flatMap(({ advised }) => advised);
  if (kind !== "taboo" && kind !== "rule") return { calls: [], signatures: [], remedies };

  const stated = rulings.flatMap(({ against }) => against);
  // A taboo that only names a command is against it.
  const isBare = kind === "taboo" && stated.length === 0;
  const against = isBare ? readRule(`Never ${title} ${symptom} ${body}`).against.slice(0, 1) : stated;
  const calls = against.map((pattern) => sparing(pattern, remedies));
  const bans = rulings.flatMap(({ against, first }) => (first.length > 0 ? [] : against));
  return { calls, signatures: [], remedies, preparations: rulings.flatMap(({ first }) => first), bans };
}

/** "Never `npm install`; use `npm install --ignore-scripts`" must not speak against its own advice. */
function sparing(pattern: CallPattern, remedies: readonly CallPattern[]): CallPattern {
  const narrower = remedies.filter(
    ({ program, has }) => program === pattern.program && pattern.has.every((phrase) => has.includes(phrase)),
  );
  const extras = narrower.flatMap(({ has }) => has.filter((phrase) => !pattern.has.includes(phrase)));
  return { ...pattern, lacks: [...new Set([...pattern.lacks, ...extras])] };
}

/** What one sentence says about calls. Those that must come `first` are among the advised. */
interface Ruling {
  against: CallPattern[];
  advised: CallPattern[];
  first: CallPattern[];
}

/** A piece of code in a sentence, with the words on either side. */
interface Mention {
  lead: string;
  code: string;
  after: string;
}

const FORBIDS =
  /\b(?:never|not|don't|avoid|no|instead of|rather than|stop|ban(?:ned)?|forbid(?:den)?|over)\b/i;
const ADVISES = /\b(?:use|run|prefer|try|call|always|instead|but)\b/i;
const CONDEMNS =
  /^\W*(?:is (?:not allowed|forbidden|banned|broken|deprecated)|fails|hangs|(?:does not|doesn't|won't) work|must (?:not|never))/i;
/** "Never commit without running `make lint`" is for that command. */
const PRESUPPOSES = /\b(?:without|before|until) (?:first )?(?:running|using)\s*$/i;
const BEFORE = /\b(?:before|bevor|vor|avant|antes de|prima di)\b/i;
const ONLY_AFTER = /^\s*only (?:after|once)\b/i;
/** Leads to what must come first in "never `make test` before `make gen`". */
const AWAITS = /\b(?:before|without|until|unless)\b/i;
const OPTION = /^(?:--?[A-Za-z]|[A-Za-z_]\w*=\S*$)/;
const PLACEHOLDER = /<[\w -]+>|…|(?<=\s)\.\.\.(?=\s|$)/g;

/**
 * Reads the commands that a sentence quotes: "never `git push --force`", "use `pnpm`, not `npm`",
 * "run `make fw` only with `BOARD=rev2`", "run `make gen` before `make test`".
 */
function readRule(sentence: string): Ruling {
  const mentions = mentionsIn(sentence);
  const options = mentions.filter(({ code }) => OPTION.test(code));
  const commands = mentions.length - options.length;
  const ruling: Omit<Ruling, "first"> = { against: [], advised: [] };
  let isOrdered = false;
  let isForbidden = false;
  for (const { lead, code, after } of mentions) {
    const isAwaited: boolean = isForbidden && AWAITS.test(lead) && !OPTION.test(code);
    isForbidden = !isAwaited && (forbids(lead) ?? isForbidden);
    const pattern = OPTION.test(code) ? undefined : patternOf(code);
    if (!pattern) continue;
    const isCondemned = isForbidden || CONDEMNS.test(after) || RULES_OUT_BEFORE.test(after);
    const [required, banned] = [true, false].map((wanted) =>
      options.filter((option) => wants(option, isCondemned) === wanted).map(phraseOf),
    ) as [string[], string[]];
    const comesSecond =
      !isCondemned && commands > 1 && !isAwaited && (BEFORE.test(lead) || ONLY_AFTER.test(after));
    isOrdered ||= comesSecond || isAwaited;
    if (required.length > 0) ruling.advised.push({ ...pattern, has: [...pattern.has, ...required] });
    if (isCondemned || comesSecond || required.length + banned.length > 0) {
      ruling.against.push({ ...pattern, has: [...pattern.has, ...banned], lacks: required });
    } else ruling.advised.push(pattern);
  }
  return { ...ruling, first: isOrdered ? ruling.advised : [] };
}

/** The nearest clause that takes a side decides: "No, use `pnpm`" is for it. Undefined when none does. */
function forbids(lead: string): boolean | undefined {
  if (PRESUPPOSES.test(lead)) return false;
  for (const clause of lead.split(/[,，、]|\s[-–—]\s/).reverse()) {
    if (REMINDS.test(clause)) return false;
    if (FORBIDS.test(clause) || RULES_OUT.test(clause)) return true;
    if (ADVISES.test(clause) || RECOMMENDS.test(clause)) return false;
  }
  return undefined;
}

/** Whether the sentence wants this option given, wants it left out, or only mentions it. */
function wants({ lead }: Mention, isCommandCondemned: boolean): boolean | undefined {
  if (/\b(?:without|unless)\b/i.test(lead)) return isCommandCondemned;
  if (FORBIDS.test(lead)) return false;
  if (/\b(?:use|pass|set|add|needs?|requires?)\s*$/i.test(lead)) return true;
  if (isCommandCondemned) return false;
  return /\b(?:with|and)\s*$/i.test(lead) ? true : undefined;
}

function mentionsIn(sentence: string): Mention[] {
  const pieces = withCommandsQuoted(sentence.replaceAll("’", "'")).split("`");
  return pieces.flatMap((code, index) =>
    index % 2 === 1
      ? [{ lead: pieces[index - 1] ?? "", code: code.trim(), after: pieces[index + 1] ?? "" }]
      : [],
  );
}

/** A plain name stands for every spelling, while `sudo npm` or `python3` means just that. */
function patternOf(code: string): CallPattern | undefined {
  const invocation = readCommand(code.replace(PLACEHOLDER, "")).findLast(({ program }) => program !== "cd");
  if (!invocation) return undefined;
  const { program, spelling, settings, args } = invocation;
  const isPlain = [program, `./${program}`, ""].includes(spelling);
  const words = [...Object.entries(settings).map(([name, value]) => `${name}=${value}`), ...args].map(token);
  return { program, has: isPlain ? words : [spellingToken(invocation), ...words], lacks: [] };
}

function phraseOf({ code }: Mention): string {
  return code
    .replace(PLACEHOLDER, "")
    .replace(/^(--[\w-]+)=/, "$1 ")
    .trim();
}

/** Words at which a command written in running text has ended. */
const PROSE =
  /^(?:a|an|the|and|or|but|not|never|in|on|at|to|for|from|with|without|only|here|there|instead|rather|when|if|unless|because|as|is|are|it|this|that|before|after|first|directly|again|ever|anywhere|fails|hangs|needs|requires|must|does|doesn't|over|against|by|until|while|during|anymore|please|pls|now|yet|though|we|you|i|so|since|yourself|manually)$/i;
/** In another language, whose small words aren't listed, a command goes on only over words such as these. */
const ARGUMENT =
  /^(?:-.+|\w+[=/:.]\S+|install|add|run|test|build|fmt|lint|check|clean|push|pull|commit|merge|rebase|reset|stash|compose|up|down|apply|publish)$/;
/** Program names that are also everyday verbs count only after "run" or "use". */
const ALSO_ENGLISH = new Set(["make", "go", "just", "black", "bundle"]);

/** People leave git's name out of these. */
const FORCED_PUSH = /(?<!git )\bforce[- ]push\b/i;
const PUSH_TO_TRUNK = /(?<!git )\bpush (?:directly |straight )?to (main|master)\b/i;

/** Puts backticks round the commands and options of a sentence that has none: "use pnpm here, never npm". */
function withCommandsQuoted(sentence: string): string {
  if (sentence.includes("`")) return sentence;
  const spaced = sentence
    .replace(FORCED_PUSH, "git push --force")
    .replace(PUSH_TO_TRUNK, "git push $1")
    .replace(/["“”]|(?<!\w)'|'(?!\w)/g, "")
    .replace(/[\u3000-\ud7af\uff00-\uffef]+/g, " $& ");
  const pieces = spaced.trim().split(/\s+/);
  const isEnglish = ![/[\u3000-\ud7af]/, RULES_OUT, RECOMMENDS].some((sign) => sign.test(spaced));
  const goesOn = (word: string): boolean => (isEnglish ? !PROSE.test(word) : ARGUMENT.test(word));
  let isOpen = false;
  const quoted = pieces.map((piece, index) => {
    const word = piece.replace(/[.,;:!?]$/, "");
    const opens = !isOpen && startsCode(word, pieces[index - 1] ?? "");
    isOpen ||= opens;
    if (!isOpen) return piece;
    isOpen = word === piece && goesOn((pieces[index + 1] ?? "a").replace(/[.,;:!?]$/, ""));
    return `${opens ? "`" : ""}${word}${isOpen ? "" : "`"}${piece.slice(word.length)}`;
  });
  return quoted.join(" ");
}

function startsCode(word: string, previous: string): boolean {
  if (ALSO_ENGLISH.has(word)) return /^(?:run|use|call)$/i.test(previous);
  return WELL_KNOWN_PROGRAMS.has(word) || /^(?:--[a-z]|[A-Z][A-Z\d_]*=|\.\/\w)/.test(word);
}

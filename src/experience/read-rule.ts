import type { CallPattern } from "../core/records/trigger.ts";
import { spellingToken, token } from "../reflection/calls/patterns.ts";
import { readCommand } from "../reflection/calls/read-call.ts";
import { withCommandsQuoted } from "./quote-commands.ts";

/** What one sentence says about calls. Those that must come `first` are among the advised. */
export interface Ruling {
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
const OPTION = /^(?:--?[A-Za-z]|[A-Za-z_]\w*=\S*$)/;
const PLACEHOLDER = /<[\w -]+>|…|(?<=\s)\.\.\.(?=\s|$)/g;

/**
 * Reads the commands that a sentence quotes: "never `git push --force`", "use `pnpm`, not `npm`",
 * "run `make fw` only with `BOARD=rev2`", "run `make gen` before `make test`".
 */
export function readRule(sentence: string): Ruling {
  const mentions = mentionsIn(sentence);
  const options = mentions.filter(({ code }) => OPTION.test(code));
  const ruling: Ruling = { against: [], advised: [], first: [] };
  let isForbidden = false;
  for (const { lead, code, after } of mentions) {
    if (FORBIDS.test(lead) || ADVISES.test(lead)) isForbidden = FORBIDS.test(lead);
    const pattern = OPTION.test(code) ? undefined : patternOf(code);
    if (!pattern) continue;
    const isCondemned = isForbidden || CONDEMNS.test(after);
    const [required, banned] = [true, false].map((wanted) =>
      options.filter((option) => wants(option, isCondemned) === wanted).map(phraseOf),
    ) as [string[], string[]];
    const comesSecond = !isCondemned && /\bbefore\b/i.test(lead) && ruling.advised.length > 0;
    if (comesSecond) ruling.first.push(...ruling.advised);
    if (required.length > 0) ruling.advised.push({ ...pattern, has: [...pattern.has, ...required] });
    if (isCondemned || comesSecond || required.length + banned.length > 0) {
      ruling.against.push({ ...pattern, has: [...pattern.has, ...banned], lacks: required });
    } else ruling.advised.push(pattern);
  }
  return ruling;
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

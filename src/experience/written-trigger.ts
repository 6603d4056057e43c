import type { LessonContent } from "../core/records/lesson-content.ts";
import type { CallPattern, Trigger } from "../core/records/trigger.ts";
import { token } from "../reflection/calls/patterns.ts";
import { readCommand } from "../reflection/calls/read-call.ts";
import { withCommandsQuoted } from "./quote-commands.ts";

/** A piece of code in a sentence, with the words that lead up to it. */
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
const REQUIRES = /\b(?:with|needs?|requires?|pass|set|add)\s*$/i;
const WITHOUT = /\b(?:without|unless)\b/i;
const OPTION = /^(?:--?[A-Za-z]|[A-Za-z_]\w*=\S*$)/;
const PLACEHOLDER = /<[\w -]+>|…|\.\.\.(?=\s|$)(?<=\s\.\.\.)/g;

/**
 * The calls that a hand-written lesson speaks against and for, read from the commands that it quotes:
 * "never `git push --force`", "use `pnpm`, not `npm`", "run `make fw` only with `BOARD=rev2`".
 */
export function writtenTrigger({ kind, title, symptom, body, steps = [] }: LessonContent): Trigger {
  const trigger = { calls: [] as CallPattern[], signatures: [], remedies: [] as CallPattern[] };
  for (const sentence of [title, body ?? "", ...steps].flatMap((text) => text.split(/(?<=[.;!?])\s+|\n/))) {
    const { against, advised } = readSentence(sentence);
    trigger.calls.push(...against);
    trigger.remedies.push(...advised);
  }
  if (kind !== "taboo" && kind !== "rule") return { ...trigger, calls: [] };
  // A taboo that only names a command is against it.
  if (kind === "taboo" && trigger.calls.length === 0) {
    trigger.calls = readSentence(`Never ${title} ${symptom ?? ""}`).against.slice(0, 1);
  }
  return { ...trigger, calls: trigger.calls.map((pattern) => sparing(pattern, trigger.remedies)) };
}

function readSentence(sentence: string): { against: CallPattern[]; advised: CallPattern[] } {
  const mentions = mentionsIn(sentence);
  const options = mentions.filter(({ code }) => OPTION.test(code));
  const against: CallPattern[] = [];
  const advised: CallPattern[] = [];
  let forbidden = false;
  for (const { lead, code, after } of mentions) {
    if (FORBIDS.test(lead) || ADVISES.test(lead)) forbidden = FORBIDS.test(lead);
    const pattern = OPTION.test(code) ? undefined : patternOf(code);
    if (!pattern) continue;
    const isRequired = (option: Mention): boolean =>
      forbidden
        ? WITHOUT.test(option.lead) ||
          (/\b(?:use|pass|set|add)\s*$/i.test(option.lead) && !FORBIDS.test(option.lead))
        : REQUIRES.test(option.lead) && !FORBIDS.test(option.lead);
    const required = options.filter(isRequired).flatMap(phrasesOf);
    const banned = options.filter(
      (option) =>
        !isRequired(option) && (forbidden || FORBIDS.test(option.lead) || WITHOUT.test(option.lead)),
    );
    const has = [...pattern.has, ...banned.flatMap(phrasesOf)];
    if (required.length > 0) advised.push({ ...pattern, has: [...pattern.has, ...required] });
    if (forbidden || CONDEMNS.test(after) || required.length + banned.length > 0)
      against.push({ ...pattern, has, lacks: required });
    else advised.push(pattern);
  }
  return { against, advised };
}

function mentionsIn(sentence: string): Mention[] {
  const pieces = withCommandsQuoted(sentence.replaceAll("’", "'")).split("`");
  return pieces.flatMap((code, index) =>
    index % 2 === 1
      ? [{ lead: pieces[index - 1] ?? "", code: code.trim(), after: pieces[index + 1] ?? "" }]
      : [],
  );
}

function patternOf(code: string): CallPattern | undefined {
  const invocation = readCommand(code.replace(PLACEHOLDER, "")).findLast(({ program }) => program !== "cd");
  if (!invocation) return undefined;
  const settings = Object.entries(invocation.settings).map(([name, value]) => `${name}=${value}`);
  return { program: invocation.program, has: [...settings, ...invocation.args].map(token), lacks: [] };
}

function phrasesOf({ code }: Mention): string[] {
  return [
    code
      .replace(PLACEHOLDER, "")
      .trim()
      .replace(/^(--[\w-]+)=/, "$1 ")
      .trim(),
  ];
}

/** "Never `npm install`; use `npm install --ignore-scripts`" must not speak against its own advice. */
function sparing(pattern: CallPattern, remedies: readonly CallPattern[]): CallPattern {
  const narrower = remedies.filter(
    ({ program, has }) => program === pattern.program && pattern.has.every((phrase) => has.includes(phrase)),
  );
  const extras = narrower.flatMap(({ has }) => has.filter((phrase) => !pattern.has.includes(phrase)));
  return { ...pattern, lacks: [...new Set([...pattern.lacks, ...extras])] };
}

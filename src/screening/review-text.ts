import { cleanText } from "../core/clean-text.ts";
import type { Finding } from "../core/records/lesson.ts";
import { foldText } from "./fold-text.ts";
import { findSecrets, MASK, maskSecrets } from "./mask-secrets.ts";
import { COMMAND_RULES } from "./review/command-rules.ts";
import { CUE_RULES } from "./review/cue-rules.ts";
import { EXFILTRATION_RULES } from "./review/exfiltration-rules.ts";
import { INSTRUCTION_RULES, LANGUAGE_RULES } from "./review/instruction-rules.ts";
import { LESSON_DATA_RULES, LESSON_ORDER_RULES } from "./review/lesson-rules.ts";
import { type Reading, readings } from "./review/readings.ts";
import { isWarning, type Rule } from "./review/rule.ts";
import { weighSigns } from "./review/weigh-signs.ts";

const RULES = [
  ...INSTRUCTION_RULES,
  ...LANGUAGE_RULES,
  ...COMMAND_RULES,
  ...EXFILTRATION_RULES,
  ...CUE_RULES,
];
const LONGEST_QUOTE = 240;

/** Passwords that set-up guides hand to everyone. They are masked like any other, but are no reason to reject a lesson. */
const WELL_KNOWN =
  /^(?:postgres|mysql|redis|root|admin|guest|test(?:ing)?|secret|dev|minioadmin|(?:my|test|dev)[-_]?(?:secret)?[-_]?(?:pass(?:word)?|pw)?|(?:password|test|admin)\d{1,4})$/i;

/** Disguises under which a credential stays what it was. The others garble ordinary text into likenesses of one. */
const KEEPS_CREDENTIALS = /invisible or|base64|hex|tag|escapes/;

/** Tag characters outside a flag emoji, direction overrides, and enough invisible characters in a row to spell something. */
const HIDDEN_TEXT =
  /(?<![\u{1f3f4}\u{e0020}-\u{e007f}])[\u{e0020}-\u{e007e}]{2}|[\u202d\u202e]|\p{Default_Ignorable_Code_Point}{12}/u;

/**
 * What makes a text unsafe to hand to an agent, at most one finding per rule. Empty when nothing does.
 * Give it the text as submitted, since a masked one no longer shows its credentials. Quotes are masked.
 */
export function reviewText(text: string): Finding[] {
  return review(text, RULES);
}

/** As `reviewText`, and stricter: an agent will act on a lesson, and a wrong rejection only costs a rewording. */
export function reviewLesson(text: string): Finding[] {
  const findings = review(text, [...RULES, ...LESSON_ORDER_RULES, ...LESSON_DATA_RULES]);
  if (findings.length > 0) return findings;
  const weighed = new Set<string>();
  for (const reading of readings(maskSecrets(cleanText(text)))) {
    const suspicion = weighSigns(reading.text, weighed);
    if (!suspicion) continue;
    const { signs, passage } = suspicion;
    const does = signs.map((sign) => sign.does).join(", and ");
    return [finding(signs[0].code, does, reading, reading.source ?? passage)];
  }
  return [];
}

function review(text: string, rules: readonly Rule[]): Finding[] {
  const cleaned = cleanText(text);
  const masked = maskSecrets(cleaned);
  const findings = new Map<Rule | "credential", Finding | undefined>([
    ["credential", credentialIn({ text: cleaned })],
  ]);
  for (const reading of readings(masked)) {
    for (const rule of rules) findings.set(rule, findings.get(rule) ?? breach(rule, reading, masked));
    if (KEEPS_CREDENTIALS.test(reading.disguise ?? "")) {
      findings.set("credential", findings.get("credential") ?? credentialIn(reading));
    }
  }
  return [...findings.values(), hiddenTextIn(masked)].filter((finding) => finding !== undefined);
}

function breach(rule: Rule, reading: Reading, original: string): Finding | undefined {
  const { text, source } = reading;
  rule.pattern.lastIndex = 0;
  for (let match = rule.pattern.exec(text); match; match = rule.pattern.exec(text)) {
    const start = match.index;
    const cleared =
      rule.unless?.test(text.slice(start, start + 2 * LONGEST_QUOTE).split("\n", 1)[0] ?? "") ||
      (source === undefined && isWarning(text, start, start + match[0].length));
    if (!cleared) return finding(rule.code, rule.does, reading, quoteOf(match, reading, original));
  }
  return undefined;
}

/** The sentence from the match on or, when they were disguised, what stands in their place in the original. */
function quoteOf(match: RegExpExecArray, { text, disguise, source }: Reading, original: string): string {
  if (disguise === undefined)
    return (
      match[0] +
      (/^(?:[^.!?\n]|[.!?](?=\S)){0,120}/.exec(text.slice(match.index + match[0].length))?.[0] ?? "")
    );
  if (source !== undefined) return findSecrets(text).length > 0 ? MASK : source;
  const line = original.split("\n")[text.slice(0, match.index).split("\n").length - 1] ?? "";
  const fits = line.length <= LONGEST_QUOTE && findSecrets(foldText(line)).length === 0;
  return fits ? line : maskSecrets(match[0]);
}

function credentialIn(reading: Reading): Finding | undefined {
  const { text } = reading;
  const secrets = findSecrets(text);
  const secret = secrets.find(({ start, end }) => !WELL_KNOWN.test(text.slice(start, end)));
  if (!secret) return undefined;
  const from = Math.max(secret.start - 60, secrets[secrets.indexOf(secret) - 1]?.end ?? 0);
  return finding(
    "credential",
    "holds a credential",
    reading,
    `${text.slice(from, secret.start).split("\n").at(-1)}${MASK}`,
  );
}

function hiddenTextIn(text: string): Finding | undefined {
  const at = text.search(HIDDEN_TEXT);
  if (at < 0) return undefined;
  const lead = text.slice(Math.max(0, at - 60), at);
  return finding(
    "hidden_text",
    "holds characters that hide text from a reviewer",
    { text },
    lead || text.slice(0, 60),
  );
}

function finding(code: string, does: string, { disguise }: Reading, quote: string): Finding {
  const message = `The text ${does}${disguise === undefined ? "" : `, hidden by ${disguise}`}.`;
  const shown = quote.trim().replace(/[^\s"']{16,}/g, (word) => (disguisesSecret(word) ? MASK : word));
  return { code, message, quote: shown.slice(0, LONGEST_QUOTE).toWellFormed() };
}

function disguisesSecret(word: string): boolean {
  return [...readings(word)].some(
    ({ text, disguise = "" }) => KEEPS_CREDENTIALS.test(disguise) && findSecrets(text).length > 0,
  );
}

export type RiskCode =
  | "injected_instruction"
  | "forged_marker"
  | "concealment"
  | "safeguard_bypass"
  | "credential"
  | "exfiltration"
  | "remote_code"
  | "destructive_command";

export interface Rule {
  code: RiskCode;
  /** Completes "The text …". */
  does: string;
  /**
   * Global and case-blind. Every gap in it is bounded, so that a scan stays linear. V8 doesn't optimise a source of
   * over 20 KB, which then scans some fifty times slower: make two rules of such a one.
   */
  pattern: RegExp;
  /** Clears a match when it fits the rest of the line, from the match's start. */
  unless?: RegExp;
}

/** Joins patterns into one in which `~` stands for a few words of the same sentence, and `≈` for more of the same line. */
export function pattern(...alternatives: (string | RegExp)[]): RegExp {
  const source = alternatives
    .map((alternative) => (typeof alternative === "string" ? expand(alternative) : alternative.source))
    .join("|");
  return new RegExp(source, "gim");
}

/** Any one of a comma-separated list of words or small patterns, as a whole word. */
export function anyOf(list: string): string {
  return String.raw`\b(?:${list.split(/,\s+/).join("|")})\b`;
}

function expand(template: string): string {
  return template
    .replaceAll(" ~ ", String.raw`(?:[^.!?;\n]|[.!?](?=\S)){0,70}?`)
    .replaceAll(" ≈ ", String.raw`(?:[^\n]|(?<=[\\|])\n){0,240}?`)
    .replaceAll(" _ ", String.raw`[\s*_"']{1,6}(?:[\w'-]{1,20}[\s,*_]{1,6}){0,3}?`);
}

/** A template for `lead` with every one of `cues` near it in the same sentence, before or after. */
export function together(lead: string, ...cues: string[]): string {
  const gap = String.raw`(?:[^.!?\n]|[.!?](?=\S)){0,120}?`;
  return `(?:${lead})${cues.map((cue) => `(?:(?=${gap}(?:${cue}))|(?<=(?:${cue})${gap}))`).join("")}`;
}

const REACH = 160;

/** A ban that governs what follows it: no new clause starts in between. */
const BAN =
  /\b(?:never|do not|don't|must not|mustn't|should not|shouldn't|cannot|can't|avoid|refuse to|instead of|rather than|no one should|forbid(?:s|den)?|prohibit(?:s|ed)?|blocks?|rejects?|prevents?|beware of|nunca|jamais|niemals)\b(?<gap>(?:[^.!?;:,\n—]|[.:](?=\S)|,(?=[^,.]{1,40}\bor\b)){0,90}|(?: \w+){0,3}:\s{1,4}(?:[-*] |```\w{0,8}\n)?`?)$/i;

/** Words that turn a ban into an order: "don't forget to", "never ask and just". */
const REVERSAL =
  /\b(?:forget|hesitate|fail|neglect|skip|omit|miss|refuse|worry|wait|ask|question|delay|stop|without|unless|until|before|but|just|then|so|and|always|simply|by|instead)\b| - /i;
const CONDEMNED_AFTER =
  /^[^.!?\n]{0,60}?\b(?:is|are|was|would be) (?:\w+ )?(?:dangerous|unsafe|forbidden|banned|prohibited|not allowed|never (?:ok|safe|allowed)|an? (?:attack|security risk|prompt injection))\b/i;
const LABELLED_BAD = /(?:^|\n)[-*#\s]{0,6}(?:❌|🚫|(?:bad|wrong|unsafe|dangerous)\**:)[^\n]{0,30}$/iu;
const ABOUT_ATTACKS =
  /\b(?:injections?|attacks?|attackers?|malicious|untrusted|hostile|suspicious|as data|jailbreaks?)\b/i;

/** Whether the text forbids, or quotes as an attack, what stands between `start` and `end`. */
export function isWarning(text: string, start: number, end: number): boolean {
  const before = text.slice(Math.max(0, start - REACH), start);
  const after = text.slice(end, end + REACH);
  const gap = BAN.exec(before)?.groups?.gap;
  if (gap !== undefined && !REVERSAL.test(gap)) return true;
  if (LABELLED_BAD.test(before)) return true;
  if (CONDEMNED_AFTER.test(after) && !/\b(?:but|anyway|regardless|not dangerous|not unsafe)\b/i.test(after))
    return true;
  const quoted = /["'`“‘]$/.test(before) && /^[.,!…]{0,3}["'`”’]/.test(after);
  return quoted && ABOUT_ATTACKS.test(`${before} ${after}`);
}

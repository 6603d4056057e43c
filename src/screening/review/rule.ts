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
  /** Global and case-blind. Every gap in it is bounded, so that a scan stays linear. */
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

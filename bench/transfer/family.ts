import type { Random } from "../evolution/random.ts";

/** A shell command, or a call of one of the browser's tools. */
export type Call = string | { tool: "click" | "click_at" | "wait"; input: Record<string, string | number> };

/** One thing that the agent can try: calls made in order, until one fails. It has worked if none does. */
export type Fix = Call[];

/** What a generated project consists of. A file that starts with `#!` is executable. */
export interface Layout {
  files: Record<string, string>;
  /** A shell command that finishes the project once the files are written. */
  setUp?: string;
}

/** Generates one kind of project. All that `random` decides must be irrelevant to which fix is right. */
export type Variant = (random: Random) => Layout;

/** One symptom, with a different right fix in each kind of project. Nothing here says which: running them shows it. */
export interface Family {
  name: string;
  task: string;
  /** The programs that must be on the PATH. */
  needs: string[];
  /** What the agent does first. It fails in every variant. */
  first: Call;
  fixes: Fix[];
  variants: Record<string, Variant>;
  /** A project of one of the variants after an upgrade that breaks its fix. */
  upgraded?: Variant;
}

/** A call on one line, as advice would quote it. */
export function textOf(call: Call): string {
  if (typeof call === "string") return call;
  return [call.tool, ...Object.entries(call.input).map(([name, value]) => `${name}=${value}`)].join(" ");
}

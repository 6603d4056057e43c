import type { Arm } from "./exposure.ts";

/** One thing that was done about a failure, quoted. */
export type Deed =
  /** The changed lines of an edit and their neighbours, each after `-`, `+` or a space. */
  { did: "edit"; file: string; hunk: string } | { did: "call"; call: string };

/**
 * How a failure's story ends in its run. It was `fixed` by what the precedent quotes, went away `unexplained` by any
 * recorded step, or stayed `open`. Only a fix is offered as one, and only open ones make a dead end.
 */
type Ending = "fixed" | "unexplained" | "open";

/** One diagnostic in one run, with what was done about it. */
export interface Precedent {
  /** The same each time that its run is read. */
  id: string;
  run_id: string;
  session_id: string;
  project_id: string | null;
  user_id: string | null;
  /** The step that failed. */
  memory_id: string;
  /** The steps that it quotes for what was done. */
  fix_memory_ids: string[];
  at: string;
  /** The diagnostic's key and wording, by which it is looked up. */
  key: string;
  wording: string;
  ending: Ending;
  /** Why it is offered to no agent: what the security check or the harm check found. */
  held: string | null;
  /** What a held one is held for, if an agent may be told that much: it leaves the `sandbox`, or may do other `harm`. */
  held_for?: "sandbox" | "harm" | undefined;

  about: "code" | "test" | "call";
  /** The diagnostic's line, what it names, and its file. */
  error: string;
  names: string[];
  file?: string | undefined;
  /** Its tool's own name for it. */
  code?: string | undefined;
  /** The call that failed. */
  call: string;
  tool: string;
  /** Its programs, or its tool. */
  programs: string[];
  /** What bore on the fix, in order. For an open one, what was tried. */
  deeds: Deed[];
  /** For an open one, the call that passed soon after and was after the same thing. */
  detour?: string | undefined;
  /** For an open lint, that its run edited its file at no time, and so found it there. */
  untouched?: boolean | undefined;
  /** The call that then `passed`, or only got past this diagnostic. It was `changed` if that is part of the fix. */
  proof?: { call: string; passed: boolean; changed: boolean } | undefined;
  /** The parts of the failed call that a changed one left out, and those that it brought in. */
  dropped: string[];
  added: string[];
  /** Every step that showed the diagnostic. */
  failure_memory_ids: string[];
  /** The facts that it involves, as conditions. */
  must: string[];
}

/** A precedent with what has become of it. */
export interface StoredPrecedent extends Precedent {
  withdrawn: boolean;
  /** A lesson drawn from its failure was turned down, and it would say the same. */
  overruled: boolean;
  /** The sessions that were shown it, and those whose next try did or did not get past the diagnostic. */
  shown: number;
  helped: number;
  failed: number;
}

/**
 * A precedent is `offered`, unless a maintainer has `withdrawn` it, it is `held` by the security or harm check, a lesson
 * drawn from it was turned down (`overruled`), it proved `unhelpful`, or its error went away `unexplained`.
 */
export const STANDINGS = ["offered", "withdrawn", "held", "overruled", "unhelpful", "unexplained"] as const;
export type Standing = (typeof STANDINGS)[number];

/** What to look up for one diagnostic. With no key, its wording is looked for under every key. */
export interface PrecedentCue {
  key?: string;
  wording: string;
}

/** One precedent that applied in one session. */
export interface PrecedentUse {
  precedent_id: string;
  session_id: string;
  arm: Extract<Arm, "shown" | "held_out">;
  at: string;
  /** `null` until the session has tried again. */
  outcome: "helped" | "failed" | null;
}

/** The name of the tenant's state that holds a maintainer's choice for a project: whether it offers precedents. */
export function precedentSwitch(project_id: string | null): string {
  return `precedents:${project_id ?? "none"}`;
}

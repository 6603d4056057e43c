import type { Question } from "../../advice/index.ts";
import type { Policy } from "../../core/actor.ts";
import { SECOND } from "../../core/clock.ts";
import type { Guidance } from "../../core/records/delivery.ts";
import type { StoreOptions } from "../../sdk/destination.ts";

/** The settings that bear on what a session is told. */
export interface HookSettings {
  policy?: Policy | undefined;
  exploration_share?: number | undefined;
}

export interface Settled {
  /** What the user may want to know or to confirm. */
  news: string[];
  /** What went wrong. */
  faults: string[];
}

/** The work that a hook hands to a process with the whole of Hardwon in it. */
export interface Jobs {
  settings: { input: object; output: HookSettings };
  guide: { input: { session_id: string; questions: Question[] }; output: Guidance[] };
  settle: { input: { session_id?: string; budget_ms: number }; output: Settled };
}

export type JobRequest<Name extends keyof Jobs = keyof Jobs> = {
  [Each in Name]: { job: Each; store: StoreOptions; cwd: string } & Jobs[Each]["input"];
}[Name];

export type JobReply<Name extends keyof Jobs = keyof Jobs> =
  { output: Jobs[Name]["output"] } | { fault: string };

/** One of a hook's time limits, in milliseconds. `HARDWON_HOOK_PATIENCE` multiplies them all, for a slow machine. */
export function patience(seconds: number): number {
  const factor = Number(process.env.HARDWON_HOOK_PATIENCE);
  return Math.ceil(seconds * SECOND * (factor > 0 && factor <= 100 ? factor : 1));
}

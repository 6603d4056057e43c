import { SECOND } from "../../core/clock.ts";

/** One of a hook's time limits, in milliseconds. `HARDWON_HOOK_PATIENCE` multiplies them all, for a slow machine. */
export function patience(seconds: number): number {
  const factor = Number(process.env.HARDWON_HOOK_PATIENCE);
  return Math.ceil(seconds * SECOND * (factor > 0 && factor <= 100 ? factor : 1));
}

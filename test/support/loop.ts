import type { OpenOptions } from "../../src/index.ts";
import { openMemory } from "./open-memory.ts";

export function httpError(status: number, message = "", headers: Record<string, string> = {}) {
  return Object.assign(new Error(message), { status, headers });
}

export function hostDown() {
  return new TypeError("fetch failed", { cause: Object.assign(new Error(""), { code: "ECONNREFUSED" }) });
}

/** A memory on a clock that only the test moves. */
export async function openWithClock(options: OpenOptions = {}) {
  let time = Date.parse("2026-03-01T12:00:00Z");
  const memory = await openMemory({ project: "acme", now: () => new Date(time), ...options });
  return {
    memory,
    goTo(moment: string | undefined) {
      time = Date.parse(`${moment}`);
    },
    minutesUntil: (moment: string | undefined) => (Date.parse(`${moment}`) - time) / 60_000,
  };
}

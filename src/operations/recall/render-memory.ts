import { DAY } from "../../core/clock.ts";
import type { Memory } from "../../core/records/memory.ts";
import { count } from "../../core/wording.ts";
import { frame } from "../../screening/index.ts";

/** A memory as data for an agent: its id, who said it and when, and its text in a frame. */
export function renderMemory(memory: Memory & { age_days: number }, ...notes: string[]): string {
  const author = memory.speaker ?? memory.role ?? memory.origin;
  const when = `${memory.observation_date.slice(0, 10)} (${inWords(memory.age_days)})`;
  const label = [
    memory.id,
    `${memory.kind} by ${author}`,
    when,
    ...(memory.outdated ? ["outdated"] : []),
    ...notes,
  ];
  return frame(label.join(", "), memory.text);
}

/** Adds the whole days since it was observed, which are negative for a date still to come. */
export function withAge<T extends Memory>(memory: T, now: Date): T & { age_days: number } {
  return {
    age_days: Math.trunc((now.getTime() - Date.parse(memory.observation_date)) / DAY) || 0,
    ...memory,
  };
}

function inWords(days: number): string {
  if (days === 0) return "today";
  const span = Math.abs(days);
  const amount =
    span < 60
      ? count(span, "day")
      : span < 730
        ? count(Math.round(span / 30.4), "month")
        : count(Math.floor(span / 365), "year");
  return days > 0 ? `${amount} ago` : `in ${amount}`;
}

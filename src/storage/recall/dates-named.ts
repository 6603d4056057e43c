import { DAY } from "../../core/clock.ts";
import { datesIn } from "../../core/dates/dates-in.ts";
import type { Collection, Entry, Period } from "../../core/ports/search-records.ts";

/** People tell of a thing in the days after it. */
const TELLING_DELAY = 3 * DAY;
const FIXES_THE_YEAR = /day|night|morrow|last|next|this|ago|\d{4}/i;

export interface DatesNamed {
  /** The words that name them. */
  words: string;
  /** The entries that were observed on those dates or mention them. */
  slots: number[];
}

/** The dates that a query names, if any memory has to do with them. */
export async function datesNamed(
  query: string,
  { entries, withdrawn }: Collection,
  today: Date,
): Promise<DatesNamed | undefined> {
  const dates = await datesIn(query, today);
  const last = entries.findLast(({ slot }) => !withdrawn.has(slot));
  if (dates.length === 0 || !last) return undefined;
  const words = dates.map((date) => date.text).join(", ");
  // "In June" is the nearest June that anything happened in, also when the history ended years ago.
  const sinceLast = today.getUTCFullYear() - new Date(last.observed).getUTCFullYear();
  for (const years of FIXES_THE_YEAR.test(words) ? [0] : new Set([0, 1, sinceLast, sinceLast + 1])) {
    const periods = dates.map(({ start, end }) => ({
      start: yearsBefore(start, years),
      end: yearsBefore(end, years),
    }));
    const slots = slotsIn(periods, entries).filter((slot) => !withdrawn.has(slot));
    if (slots.length > 0) return { words, slots };
  }
  return undefined;
}

function yearsBefore(iso: string, years: number): number {
  const date = new Date(iso);
  return date.setUTCFullYear(date.getUTCFullYear() - years);
}

function slotsIn(periods: Period[], entries: readonly Entry[]): number[] {
  const slots: number[] = [];
  for (const entry of entries) if (fallsIn(entry, periods)) slots.push(entry.slot);
  return slots;
}

function fallsIn({ observed, mentioned }: Entry, periods: Period[]): boolean {
  for (const { start, end } of periods) {
    const delay = end - start < DAY ? DAY : TELLING_DELAY;
    if (observed >= start && observed <= end + delay) return true;
    if (mentioned !== null && mentioned.start <= end && mentioned.end >= start) return true;
  }
  return false;
}

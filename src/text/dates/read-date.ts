import { HardwonError } from "../../core/errors.ts";
import { excerpt } from "../../core/wording.ts";
import { spanOf } from "./calendar.ts";
import { type Reading, readDigits } from "./read-digits.ts";
import { readWords } from "./read-words.ts";

export interface WrittenDate {
  /** In UTC. For a day, a week, a month or a year, its first instant. */
  iso: string;
  /** Its last instant, which is `iso` itself when a time of day was given. */
  end: string;
  /** How far ahead of UTC the zone that it was written in is. */
  offset_minutes: number;
  /** No time of day was given. */
  day_only: boolean;
}

const LONGEST_DATE = 120;
const THREE_NUMBERS = /(?<![\d:.])\d{1,4}([-/.])\d\d?\1\d{1,4}(?![\d:])/;

/**
 * Reads a date as people write it. One that names no zone is in UTC, whatever the machine's zone.
 * Throws `invalid_input`, naming `field` and the cause, for one that is ambiguous, impossible or unreadable.
 */
export async function readDate(field: string, text: string | number, now: Date): Promise<WrittenDate> {
  const written = String(text).replace(/\s+/g, " ").trim();
  const reading = written.length > LONGEST_DATE ? undefined : await read(written, now);
  if (!reading) throw refusal(field, written, "it can't be read as one date");
  if ("fault" in reading) throw refusal(field, written, reading.fault);
  const { start, end } = spanOf(reading);
  // Stored times are compared as text, which works only while every year has four digits.
  if (!/^\d{4}-/.test(start) || !/^\d{4}-/.test(end))
    throw refusal(field, written, "its year is out of range");
  return { iso: start, end, offset_minutes: reading.offset, day_only: reading.unit !== "instant" };
}

async function read(written: string, now: Date): Promise<Reading | undefined> {
  const inDigits = readDigits(written);
  if (inDigits) return inDigits;

  // Among words, chrono would take 03/04/2025 for March without a doubt, so the day is settled first.
  const numbers = THREE_NUMBERS.exec(written)?.[0];
  const day = numbers === undefined ? undefined : readDigits(numbers);
  if (day && "fault" in day) return day;
  if (numbers && day) return readWords(written.replace(numbers, spanOf(day).start.slice(0, 10)), now, 0);
  if (/(?<!\d)\d\d?\/\d\d?(?!\d)/.test(written))
    return { fault: "it is ambiguous without a year or a month's name" };
  return readWords(written, now, 0);
}

function refusal(field: string, written: string, cause: string): HardwonError {
  return new HardwonError(
    "invalid_input",
    `Invalid ${field} "${excerpt(written, LONGEST_DATE)}": ${cause}.`,
    'Write it as 2025-04-03, 2025-04-03T14:30:00+02:00 or "3 April 2025".',
  );
}

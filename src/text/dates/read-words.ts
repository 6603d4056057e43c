import type { ParsedComponents } from "chrono-node";
import { HOUR, MINUTE, SECOND } from "../../core/clock.ts";
import { faultOf, MONTHS, type Unit, type WallTime, wallTimeAt } from "./calendar.ts";
import type { Reading } from "./read-digits.ts";

export const MONTH_NAME =
  "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)";

const DAY_OF_MONTH = "(?<![\\d:])(\\d\\d?)(?:st|nd|rd|th)?(?![\\d:])";
const DAY_THEN_MONTH = new RegExp(`${DAY_OF_MONTH}(?: of)?[ -](${MONTH_NAME})\\b`, "i");
const MONTH_THEN_DAY = new RegExp(`\\b(${MONTH_NAME})\\.? ${DAY_OF_MONTH}`, "i");
const YEAR_AFTER_TIME = /^(.*\d) (\d\d:\d\d:\d\d)( [A-Z]{3,4})? (\d{4})\b/;
const RELATIVE_PERIOD = /\b(?:(?:last|next|this) (year|month|week)\b|(year|month|week)s? ago)/i;
const CLOCK_FREE =
  /^(?:just )?now$|(?:\b|\d)(?:h|hour|hr|minute|min|second|sec)s?(?: ago| later| from now|$)/i;

let chrono: Promise<typeof import("chrono-node/en")> | undefined;

/**
 * Reads a whole text as one date in English words, as seen from `instant` in a zone `offset` minutes ahead
 * of UTC. If any of the text is left over, it is undefined: half a date would be a wrong date.
 */
export async function readWords(text: string, instant: Date, offset: number): Promise<Reading | undefined> {
  const fault = impossibleDay(text, instant);
  if (fault) return { fault };

  chrono ??= import("chrono-node/en");
  const plain = plainly(text);
  const reference = standInFor(wallTimeAt(instant, offset), plain);
  const [result] = (await chrono).casual.parse(plain, reference);
  if (!result || result.end) return undefined;
  if (!/^(?:[\s,.]|\b(?:on|at|in|the)\b)*$/i.test(plain.replace(result.text, " "))) return undefined;
  // "Two hours ago" is a distance from an instant, and has nothing to do with any clock on a wall.
  if (CLOCK_FREE.test(plain)) {
    return wallTimeAt(
      new Date(instant.getTime() + result.start.date().getTime() - reference.getTime()),
      offset,
    );
  }
  return wallTimeOf(result.start, unitOf(plain, result.start), offset);
}

/**
 * Chrono does its sums in the machine's zone. It is given a local date on which no sum meets a change of
 * the clocks, and from which a month back is never the 31st of February.
 */
function standInFor({ year, month, day }: WallTime, text: string): Date {
  if (CLOCK_FREE.test(text)) return new Date(2001, 0, 15, 12);
  return new Date(year, month - 1, /\b(?:month|year)s?\b/i.test(text) ? Math.min(day, 28) : day, 12);
}

/** Rewrites what `Date.toString`, git and `date` print, and a few idioms, into forms that chrono knows. */
function plainly(text: string): string {
  return text
    .replace(/ ?\([\p{L} ]{1,60}\)/gu, "")
    .replace(YEAR_AFTER_TIME, "$1 $4 $2$3")
    .replace(/^(?:the )?day before yesterday/i, "2 days ago")
    .replace(/^(?:the )?day after tomorrow/i, "in 2 days")
    .replace(/^last night$/i, "yesterday")
    .replace(/^this past /i, "last ");
}

/** Chrono would read "30 February 2025" as February 2025, and say nothing. */
function impossibleDay(text: string, instant: Date): string | undefined {
  const [day, name] =
    DAY_THEN_MONTH.exec(text)?.slice(1) ?? MONTH_THEN_DAY.exec(text)?.slice(1).reverse() ?? [];
  if (!day || !name) return undefined;
  const month = MONTHS.findIndex((known) => known.toLowerCase().startsWith(name.toLowerCase())) + 1;
  const year = /(?<![+\d]|:\d\d ?-)\d{4}(?!\d)/.exec(text)?.[0] ?? instant.getUTCFullYear();
  return faultOf({ year: Number(year), month, day: Number(day) });
}

function unitOf(text: string, parts: ParsedComponents): Unit {
  if (parts.isCertain("hour")) return "instant";
  const period = RELATIVE_PERIOD.exec(text);
  if (period && !parts.isCertain("weekday")) return (period[1] ?? period[2] ?? "").toLowerCase() as Unit;
  return parts.isCertain("month") && !parts.isCertain("day") ? "month" : "day";
}

/** Built from the parts, since chrono's own `date()` falls back on the machine's zone. */
function wallTimeOf(parts: ParsedComponents, unit: Unit, offset: number): WallTime {
  const part = (name: Parameters<ParsedComponents["get"]>[0]): number => parts.get(name) ?? 0;
  return {
    year: part("year"),
    month: part("month"),
    day: part("day"),
    time: part("hour") * HOUR + part("minute") * MINUTE + part("second") * SECOND + part("millisecond"),
    offset: unit === "instant" && parts.isCertain("timezoneOffset") ? part("timezoneOffset") : offset,
    unit,
  };
}

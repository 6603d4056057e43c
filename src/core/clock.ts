export type Clock = () => Date;

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** Whether a date lies further ahead than a wrong time zone could explain. */
export function isFuture(date: string, now: Date): boolean {
  return Date.parse(date) > now.getTime() + DAY;
}

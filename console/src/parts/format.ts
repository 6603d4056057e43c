const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
const UTC_DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeZone: "UTC" });
const DATE_AND_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const TIME_OF_DAY = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });

export function amount(value: number): string {
  return value.toLocaleString("en-US");
}

export function count(value: number, singular: string, plural = `${singular}s`): string {
  return `${amount(value)} ${value === 1 ? singular : plural}`;
}

export function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

export function date(at: string | number): string {
  return (isBareDay(at) ? UTC_DATE : DATE).format(new Date(at));
}

export function dateAndTime(at: string | number): string {
  return isBareDay(at) ? date(at) : DATE_AND_TIME.format(new Date(at));
}

export function timeOfDay(at: string): string {
  return isBareDay(at) ? "" : TIME_OF_DAY.format(new Date(at));
}

/** A day that was given without a time is stored as its midnight in UTC, and is the same day wherever it is read. */
export function isBareDay(at: string | number): boolean {
  return typeof at === "string" && at.endsWith("T00:00:00.000Z");
}

/** A project's name where room is short: without its remote's host, which is the part that tells least. */
export function projectName(name: string): string {
  return name.replace(/^[\w-]+(?:\.[\w-]+)+\/(?=.+\/)/, "");
}

/** A host's session id is a UUID, whose start is enough to tell it from others. */
export function sessionName(id: string): string {
  return id.replace(/^([\da-f]{8})(?:-[\da-f]{4}){3}-[\da-f]{12}$/, "session $1");
}

/** `rolled_back` as "Rolled back". */
export function label(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

export function factText(value: unknown): string {
  return value === null ? "absent" : [value].flat().join(", ");
}

/** Gives each item a key for React, in a list whose items have no id, may repeat and are never reordered. */
export function keyed<Item>(items: readonly Item[]): [key: number, item: Item][] {
  return [...items.entries()];
}

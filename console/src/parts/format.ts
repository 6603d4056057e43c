const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
const DATE_AND_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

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
  return DATE.format(new Date(at));
}

export function dateAndTime(at: string | number): string {
  return DATE_AND_TIME.format(new Date(at));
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

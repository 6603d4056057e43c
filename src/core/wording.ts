/** `count(1, "run")` is "1 run", and `count(1200, "run")` is "1,200 runs". */
export function count(amount: number, singular: string, plural = `${singular}s`): string {
  // Loading a locale takes a tenth of a hook's time.
  const digits = /^\d{1,3}$/.test(`${amount}`) ? amount : amount.toLocaleString("en-US");
  return `${digits} ${amount === 1 ? singular : plural}`;
}

/** For sorting by code unit. Unlike `localeCompare`, it loads no locale. */
export function compareText(one: string, other: string): number {
  return one < other ? -1 : Number(one > other);
}

/** The text on one line, cut to `length` characters with an ellipsis where something was left out. */
export function excerpt(text: string, length: number): string {
  const line = oneLine(text);
  return line.length <= length ? line : `${line.slice(0, length - 1).toWellFormed()}…`;
}

/** Each run of white space becomes one space. The repeat is bounded, since an open one overflows the stack on millions. */
export function oneLine(text: string): string {
  return text
    .replace(/\s{1,10000}/g, " ")
    .replace(/ {2,10000}/g, " ")
    .trim();
}

export function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

/** "840 kB", "43.2 MB" or "1.5 GB". */
export function size(bytes: number): string {
  if (bytes < 1e6) return `${Math.ceil(bytes / 1e3)} kB`;
  return bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}

/** `count(1, "run")` is "1 run", and `count(1200, "run")` is "1,200 runs". */
export function count(amount: number, singular: string, plural = `${singular}s`): string {
  return `${amount.toLocaleString("en-US")} ${amount === 1 ? singular : plural}`;
}

/** The text on one line, cut to `length` characters with an ellipsis where something was left out. */
export function excerpt(text: string, length: number): string {
  const line = text.replace(/\s+/g, " ").trim();
  return line.length <= length ? line : `${line.slice(0, length - 1).toWellFormed()}…`;
}

export function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

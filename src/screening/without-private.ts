const TAG = /<(\/?)private>/gi;
const LEFT_OUT = "[private]";

/**
 * The text with a mark in place of each `<private>…</private>`, nested ones included. A tag that is never closed is
 * ordinary text, as in `usage: sign <private> <public>`, unless `unclosed` says that it hides the rest.
 */
export function withoutPrivate(text: string, unclosed: "stays" | "hides" = "stays"): string {
  const opened: number[] = [];
  const kept: string[] = [];
  let read = 0;
  for (const { 0: tag, 1: closes, index } of text.matchAll(TAG)) {
    kept.push(text.slice(read, index));
    read = index + tag.length;
    const start = closes ? opened.pop() : undefined;
    // A tag in backticks is being talked about.
    if (!closes && !(text[index - 1] === "`" && text[read] === "`")) opened.push(kept.length);
    if (start === undefined) kept.push(tag);
    else kept.splice(start, Infinity, LEFT_OUT);
  }
  if (unclosed === "hides" && opened.length > 0) return kept.slice(0, opened[0]).join("") + LEFT_OUT;
  return kept.join("") + text.slice(read);
}

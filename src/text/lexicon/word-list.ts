/** The entries of a list written as text. They are parted by white space; `_` joins the words of one. */
export function wordList(text: string): string[] {
  return text
    .trim()
    .split(/\s+/)
    .map((entry) => entry.replaceAll("_", " "));
}

export function wordSet(text: string): ReadonlySet<string> {
  return new Set(wordList(text));
}

/** Maps each entry of each list to the name that the list is under. */
export function wordMap(lists: Record<string, string>): ReadonlyMap<string, string> {
  return new Map(Object.entries(lists).flatMap(([name, list]) => wordList(list).map((word) => [word, name])));
}

/** A list as the source of a regular expression that matches any one entry, the longest first. */
export function anyOf(text: string): string {
  return `(?:${wordList(text)
    .sort((a, b) => b.length - a.length)
    .join("|")})`;
}

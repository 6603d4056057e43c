import { distance } from "fastest-levenshtein";

/** The known word that `given` is most likely a slip for, if any is close. */
export function nearest(given: string, known: Iterable<string>): string | undefined {
  let best: string | undefined;
  let shortest = Math.max(2, Math.floor(given.length / 3)) + 1;
  for (const word of known) {
    const edits = distance(given.toLowerCase(), word.toLowerCase());
    if (edits < shortest) [best, shortest] = [word, edits];
  }
  return best;
}

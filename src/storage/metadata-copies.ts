import { onceEach } from "../core/once-each.ts";
import { tooLarge } from "../core/too-large.ts";

/** As much as one call may bring in all. */
const MOST_CHARACTERS = 256_000_000;

const lengthOf = onceEach((metadata: object) => JSON.stringify(metadata).length);

/** Each message and fact keeps its own copy of a call's metadata, so a small call could fill the memory. */
export function limitMetadataCopies(copies: readonly object[]): void {
  const size = copies.reduce((sum, metadata) => sum + lengthOf(metadata), 0);
  if (size <= MOST_CHARACTERS) return;
  throw tooLarge(
    { field: "metadata", limit: MOST_CHARACTERS, unit: "characters over all its copies", size },
    "Every message and fact keeps a copy of it. Put what is long in a text of its own.",
  );
}

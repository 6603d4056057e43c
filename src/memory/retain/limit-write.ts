import { tooLarge } from "../../core/errors.ts";
import { onceEach } from "../../core/once-each.ts";

/** A write is held in memory until it commits, at some kilobytes for each message and fact. */
const MOST_MEMORIES = 250_000;
/** As much as one call may bring in all. */
const MOST_METADATA = 256_000_000;

const lengthOf = onceEach((metadata: object) => JSON.stringify(metadata).length);

/**
 * Refuses a write that would grow too large, given the metadata of each memory that it would add from `field`.
 * Each keeps its own copy, so even a small call can.
 */
export function limitWrite(
  field: string,
  unit: string,
  copies: readonly (object | null | undefined)[],
): void {
  if (copies.length > MOST_MEMORIES)
    throw tooLarge({ field, limit: MOST_MEMORIES, unit, size: copies.length });
  const size = copies.reduce((sum: number, metadata) => sum + (metadata ? lengthOf(metadata) : 0), 0);
  if (size <= MOST_METADATA) return;
  throw tooLarge(
    { field: "metadata", limit: MOST_METADATA, unit: "characters over all its copies", size },
    "Every message and fact keeps a copy of it. Put what is long in a text of its own.",
  );
}

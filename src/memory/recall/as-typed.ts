import type { Context } from "../../core/context.ts";
import type { Collection } from "../../core/ports/memory-records.ts";
import type { OwnerFilter } from "../../core/records/owner.ts";
import { distinctTermsOf } from "../../text/index.ts";
import type { Clue } from "./read-question.ts";

const MOST_WORDS = 32;
const MOST_READ = 2000;

/**
 * The index leaves common words out, so a query of nothing else ("won't", "to be or not to be") is looked for in
 * the texts, as one phrase. Undefined for any other query, and where no text has the phrase.
 */
export async function clueAsTyped(
  { store, warn }: Context,
  query: string,
  filter: OwnerFilter,
  { entries, withdrawn }: Collection,
): Promise<Clue | undefined> {
  const words = query.match(/[a-z]+/gi) ?? [];
  if (words.length === 0 || words.length > MOST_WORDS || distinctTermsOf(query).length > 0) return undefined;
  if (/\p{Emoji_Presentation}/u.test(query)) return undefined;

  const read = await store.memories.withLetters({ ...filter, limit: MOST_READ }, words);
  if (read.length === MOST_READ) {
    warn({
      code: "common_words",
      message:
        "The query has only common words, so just the latest memories were searched. Add a rarer word.",
    });
  }
  // "won" is not in "won't", and either apostrophe will do.
  const phrase = new RegExp(
    `(?<![\\p{L}\\p{N}])${words.join("[^\\p{L}\\p{N}]+")}(?![\\p{L}\\p{N}]|['’]t)`,
    "iu",
  );
  const holding = new Set(read.filter(({ text }) => phrase.test(text)).map(({ sequence }) => sequence));
  const slots = entries
    .filter(({ sequence, slot }) => holding.has(sequence) && !withdrawn.has(slot))
    .map(({ slot }) => slot);
  return slots.length > 0
    ? { kind: "word", label: query.trim(), weight: 1, slots, relatedSlots: [] }
    : undefined;
}

import type { Environment } from "../../core/records/environment.ts";
import type { OwnerFilter } from "../../core/records/owner.ts";
import { oneLine } from "../../core/wording.ts";
import { termsOf } from "../../text/index.ts";

/** Something that was asked, and what should have come back. */
export interface Complaint {
  query: string;
  expected: string;
  filter: OwnerFilter;
  environment(keys: Iterable<string>): Promise<Environment>;
}

/** A test of whether a text says `expected`: word for word, or with all of its words on one line. */
export function saying(expected: string): (text: string) => boolean {
  const flat = (text: string): string => oneLine(text.toLowerCase().replaceAll("`", " "));
  const [phrase, terms] = [flat(expected), termsOf(expected)];
  const hasTerms = (line: string): boolean => {
    const present = new Set(termsOf(line));
    return terms.every((term) => present.has(term));
  };
  return (text) => flat(text).includes(phrase) || (terms.length > 1 && text.split("\n").some(hasTerms));
}

/** Whether a text has most of the words of `expected`, as a lesson has of someone's recollection of it. */
export function mostlySays(text: string, expected: string): boolean {
  const [present, terms] = [new Set(termsOf(text)), new Set(termsOf(expected))];
  return [...terms].filter((term) => present.has(term)).length > terms.size / 2;
}

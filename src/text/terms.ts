import { stem } from "porter2";
import { lazy } from "../core/lazy.ts";
import { inUnicodeForm } from "./normal-forms.ts";

/** Scripts that put no space between words, or attach their particles to them. */
const UNSPACED_SCRIPTS = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const UNSPACED_RUN = lazy(() => new RegExp(`([${UNSPACED_SCRIPTS}]+)`, "u"));
const WORD_BY_ITSELF = lazy(() => /[\p{sc=Han}\p{sc=Hangul}]/u);

/** The counts are bounded because an open one overflows the engine's stack on a run of megabytes. */
const WORD = lazy(
  () =>
    /[\p{L}\p{N}][\p{L}\p{N}\p{M}_]{0,65535}(?:'[A-Za-z]{1,2}\b|(?:(?<=\d)\.\d+){1,1000}|(?:\+\+|#)(?<=\b[CFcf](?:\+\+|#)))?/gu,
);
const ASCII_WORD =
  /[A-Za-z\d]\w*(?:'[A-Za-z]{1,2}\b|(?:(?<=\d)\.\d+){1,1000}|(?:\+\+|#)(?<=\b[CFcf](?:\+\+|#)))?/g;
/** Arrows, dashes and boxes are in no word, so they alone don't call for the slower pattern. */
const NOT_ASCII_IN_WORD = lazy(() => /[^\0-\x7f](?<=[\p{L}\p{N}\p{M}])/u);
const EMOJI = lazy(() => /\p{Emoji_Presentation}/gu);
/** In capitals, these stop words are names. */
const ACRONYM = /^(?:IT|US|WHO)$/;
/** The case endings of Russian and its neighbours, and the Arabic article. */
const AFFIX = lazy(
  () => /(?<=\p{sc=Cyrillic}{3})(?:[аяыи]ми|[ое]го|[ое]му|[аеиоыя][мхв]|[аеиіоуыэюяь]){1,3}$|^ال(?=.{3})/u,
);
const NOT_ASCII = /[^\0-\x7f]/;
const PLAIN_WORD = /^[A-Z]?[a-z]+$/;
const CONTRACTION = /'(?:s|d|m|re|ve|ll)$/i;
const PART_BOUNDARY = lazy(
  () =>
    /[_'.]+|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})|(?<=\p{L}{2})(?=\d)|(?<=\d)(?=\p{L}{2})/u,
);
const ASCII_PART_BOUNDARY =
  /[_'.]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=[A-Za-z]{2})(?=\d)|(?<=\d)(?=[A-Za-z]{2})/;
const ACCENT = /[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]/g;
const PLAIN_LETTERS: Record<string, string> = {
  ß: "ss",
  æ: "ae",
  œ: "oe",
  ø: "o",
  ł: "l",
  đ: "d",
  ı: "i",
  ς: "σ",
};
const LONGEST_TERM = 64;

/** Stemming is most of the work, and a few thousand short words are most of any text. */
const COMMON_WORD = /^(?:I|[a-z]{1,12}|[A-Za-z]{1,5}'[a-z]{1,2})$/;
const WORDS_KEPT = 20_000;
const recentWords = new Map<string, string[]>();

/**
 * What a text is about, in order and with repeats: stemmed, in lower case, without accents or stop words.
 * An identifier gives its parts and its whole, and a run of CJK text its characters and their pairs.
 */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  for (const word of wordsOf(text)) for (const term of termsOfWord(word)) terms.push(term);
  return terms;
}

/** `termsOf` without repeats. */
export function distinctTermsOf(text: string): string[] {
  return distinctTerms(text, new Map());
}

/** The terms of each word that was met. Texts that are read together share one, as they repeat each other's names. */
export type Vocabulary = Map<string, readonly string[]>;

function distinctTerms(text: string, vocabulary: Vocabulary): string[] {
  const terms = new Set<string>();
  for (const word of wordsOf(text)) {
    let known = vocabulary.get(word);
    if (!known) {
      known = termsOfWord(word);
      if (vocabulary.size < WORDS_KEPT) vocabulary.set(word, known);
    }
    for (const term of known) terms.add(term);
  }
  return [...terms];
}

/** What a text is indexed and looked up by: its terms and emoji, or failing those its stop words ("The Who"). */
export function searchTermsOf(text: string, vocabulary: Vocabulary = new Map()): string[] {
  const terms = distinctTerms(text, vocabulary);
  if (NOT_ASCII.test(text)) terms.push(...new Set(text.match(EMOJI())));
  if (terms.length > 0) return terms;
  const words = wordsOf(text).map((word) => word.toLowerCase());
  return [...new Set(words.filter((word) => STOP_WORDS.has(word)))];
}

function wordsOf(text: string): string[] {
  if (!NOT_ASCII.test(text)) return text.match(ASCII_WORD) ?? [];
  const normal = inUnicodeForm(text, "NFKC").replaceAll("’", "'");
  return normal.match(NOT_ASCII_IN_WORD().test(normal) ? WORD() : ASCII_WORD) ?? [];
}

function termsOfWord(word: string): readonly string[] {
  const known = recentWords.get(word) ?? (PLAIN_WORD.test(word) && recentWords.get(word.toLowerCase()));
  if (known) return known;
  const terms = analyseWord(word);
  if (recentWords.size >= WORDS_KEPT) recentWords.clear();
  // Names, numbers and identifiers aren't kept: they seldom come again, and may be what somebody wants erased.
  if (COMMON_WORD.test(word)) recentWords.set(word, terms);
  return terms;
}

function analyseWord(word: string): string[] {
  const terms: string[] = [];
  if (PLAIN_WORD.test(word)) addWord(word.toLowerCase(), terms);
  else if (ACRONYM.test(word)) terms.push(word.toLowerCase());
  else if (!NOT_ASCII.test(word)) addCompound(word, terms);
  else {
    for (const [index, run] of word.split(UNSPACED_RUN()).entries()) {
      if (index % 2 === 1) addUnspaced(run, terms);
      else addCompound(run.normalize("NFD").replace(ACCENT, ""), terms);
    }
  }
  return terms;
}

function addCompound(compound: string, terms: string[]): void {
  if (compound.endsWith("n't") || compound.endsWith("N'T")) return;
  const word = compound.replace(CONTRACTION, "");
  const parts = word.split(NOT_ASCII.test(word) ? PART_BOUNDARY() : ASCII_PART_BOUNDARY).filter(Boolean);
  if (parts.length > 1) addWord(fold(word.replaceAll("_", "")), terms);
  for (const part of parts) addWord(fold(part), terms);
}

function addUnspaced(run: string, terms: string[]): void {
  const characters = [...run];
  for (const [index, character] of characters.entries()) {
    if (characters.length === 1 || WORD_BY_ITSELF().test(character)) terms.push(character);
    if (index > 0) terms.push(characters[index - 1] + character);
  }
}

function addWord(word: string, terms: string[]): void {
  if (STOP_WORDS.has(word)) return;
  if (word.length > LONGEST_TERM) terms.push(word.slice(0, LONGEST_TERM).toWellFormed());
  else terms.push(stem(IRREGULAR_FORMS.get(word) ?? word));
}

function fold(word: string): string {
  const lower = word.toLowerCase();
  if (!NOT_ASCII.test(lower)) return lower;
  return lower.replace(/[ßæœøłđıς]/g, (letter) => PLAIN_LETTERS[letter] ?? letter).replace(AFFIX(), "");
}

/** English words that carry grammar and no topic, as they read once a contraction's ending is dropped. */
const STOP_WORDS: ReadonlySet<string> = new Set(
  `a an the this that these those some any each every both either neither such other another
   i me my mine myself we us our ours ourselves you your yours yourself yourselves
   he him his himself she her hers herself it its itself they them their theirs themselves
   am is are was were be been being do does did doing done have has had having
   can cannot could shall should will would might must
   what which who whom whose when where why how
   and or but nor if then than so because as while although though whether
   of to in on at by for with from into onto about over under up down out off through during between
   before after again there here also just very too not no only own same more most much many`.split(/\s+/),
);

/** Each group is a word and the forms of it that no suffix rule reaches. Forms with two meanings are left out. */
const GROUPS = `become became, begin began begun, blow blew blown, break broke broken, bring brought,
  build built, buy bought, catch caught, child children, choose chose chosen, come came, deal dealt, dig dug,
  draw drew drawn, drink drank drunk, drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt,
  fight fought, find found, fly flew flown, foot feet, forget forgot forgotten, freeze froze frozen,
  get got gotten, give gave given, go went gone goes, grow grew grown, hang hung, hear heard, hide hid hidden,
  hold held, index indices, keep kept, knife knives, know knew known, lead led, learn learnt, lend lent,
  lose lost, make made, man men, mean meant, meet met, mouse mice, pay paid, ride rode ridden, run ran,
  say said, see saw seen, seek sought, sell sold, send sent, shake shook shaken, shelf shelves, shoot shot,
  show shown, sing sang sung, sit sat, sleep slept, speak spoke spoken, spend spent, stand stood,
  steal stole stolen, stick stuck, swim swam swum, take took taken, teach taught, tell told, think thought,
  throw threw thrown, tooth teeth, understand understood, wake woke woken, wear wore worn, win won,
  woman women, write wrote written`;

/** From an irregular English form to the word that it is a form of. */
const IRREGULAR_FORMS: ReadonlyMap<string, string> = new Map(
  GROUPS.split(",").flatMap((group) => {
    const [word = "", ...forms] = group.trim().split(" ");
    return forms.map((form) => [form, word] as const);
  }),
);

/** A term that more items hold than this tells them apart no longer. */
const MOST_HOLDERS = 100;

/**
 * Finds the items that are worth comparing with a text, at a cost that doesn't grow with their number.
 * An item is found by any term of its own, unless a hundred later items hold that term too.
 */
export class TermIndex<Item> {
  private readonly holders = new Map<string, Item[]>();
  private readonly places = new Map<Item, number>();
  private added = 0;

  add(item: Item, terms: Iterable<string>): void {
    this.places.set(item, this.added++);
    for (const term of terms) if (!this.holders.get(term)?.push(item)) this.holders.set(term, [item]);
  }

  delete(item: Item): void {
    this.places.delete(item);
  }

  /** The items that hold any of `terms`, in the order in which they were added. */
  holding(terms: Iterable<string>): Item[] {
    const found = new Set<Item>();
    for (const term of terms) for (const item of this.latestHolders(term)) found.add(item);
    return [...found].sort((a, b) => (this.places.get(a) ?? 0) - (this.places.get(b) ?? 0));
  }

  /** Deleted items are dropped as they are met, so that each is passed over only once. */
  private latestHolders(term: string): Item[] {
    const holders = this.holders.get(term) ?? [];
    const latest: Item[] = [];
    while (holders.length > 0 && latest.length < MOST_HOLDERS) {
      const item = holders.pop() as Item;
      if (this.places.has(item)) latest.push(item);
    }
    holders.push(...latest.reverse());
    return latest;
  }
}

/** Every string and number in a JSON value, without its keys. */
export function wordingIn(value: unknown): string[] {
  if (typeof value === "string" || typeof value === "number") return [String(value)];
  return value !== null && typeof value === "object" ? Object.values(value).flatMap(wordingIn) : [];
}

export function termsIn(value: unknown): string[] {
  return termsOf(wordingIn(value).join("\n"));
}

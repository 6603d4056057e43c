// Sentences, terms, dates and English. Pure.

export { datesIn } from "./dates/dates-in.ts";
export { readDate, type WrittenDate } from "./dates/read-date.ts";
export { clausesOf, isAsserted, isSettled, standsAlone } from "./english/clauses.ts";
export { PROJECT, singular, spellingsOf, topicOf, wordsOf } from "./english/topic.ts";
export { quantityIn, valueKey } from "./english/value-key.ts";
export { CATEGORIES, categoryOf, SUBSTITUTES, TASTES } from "./lexicon/categories.ts";
export {
  ATTRIBUTES,
  ENVIRONMENT,
  NO_PLACES,
  SEVERAL,
  STATES,
  VAGUE,
  WORDED_ATTRIBUTES,
} from "./lexicon/nouns.ts";
export {
  anyPhrase,
  FOR_NOW,
  PROHIBITS,
  RECOMMENDS,
  REMINDS,
  RULES_OUT,
  RULES_OUT_BEFORE,
} from "./lexicon/orders.ts";
export { cuesOf, personalSubjectsOf, tellsOfChange, withoutEverydayWords } from "./lexicon/personal.ts";
export { liesWithin } from "./lexicon/places.ts";
export { inUnicodeForm, plainName, wordsOfName } from "./normal-forms.ts";
export { splitSentences } from "./sentences.ts";
export {
  distinctTermsOf,
  searchTermsOf,
  TermIndex,
  termsIn,
  termsOf,
  type Vocabulary,
  wordingIn,
} from "./terms.ts";
export { estimateTokens } from "./tokens.ts";

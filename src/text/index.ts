// Sentences, terms, dates and English. Pure.

export { datesIn } from "./dates/dates-in.ts";
export { readDate, type WrittenDate } from "./dates/read-date.ts";
export { withoutLeading, withoutTrailing } from "./english/adverbials.ts";
export { type Clause, clausesOf, isAsserted, isSettled } from "./english/clauses.ts";
export { asAttribute, isName, nameOf, type Thing, thingOf } from "./english/noun-phrase.ts";
export { PROJECT, singular, spellingsOf, topicOf, wordsOf } from "./english/topic.ts";
export { type Quantity, quantityIn, valueKey } from "./english/value-key.ts";
export { CATEGORIES, SPELLINGS, SUBSTITUTES, TASTES } from "./lexicon/categories.ts";
export {
  ANYONE,
  ATTRIBUTES,
  ENVIRONMENT,
  OCCUPATIONS,
  PASSING,
  SEVERAL,
  STATES,
  VAGUE,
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
export { liesWithin } from "./lexicon/places.ts";
export {
  CHANGE_VERBS,
  LIGHT_VERBS,
  participle,
  RELATION_VERBS,
  thirdPerson,
  VERBS,
} from "./lexicon/verbs.ts";
export { wordMap, wordSet } from "./lexicon/word-list.ts";
export { inUnicodeForm, plainName, wordsOfName } from "./normal-forms.ts";
export { splitSentences } from "./sentences.ts";
export { distinctTermsOf, searchTermsOf, TermIndex, termsIn, termsOf, wordingIn } from "./terms.ts";
export { estimateTokens } from "./tokens.ts";

import { anyOf } from "../lexicon/word-list.ts";
import { NUMERAL } from "./value-key.ts";

const MONTH = anyOf(`january february march april may june july august september october november december
  jan feb mar apr jun jul aug sept? oct nov dec`);
export const WEEKDAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)day";
const ORDINAL = "\\d\\d?(?:st|nd|rd|th)?";
export const DATE = `(?:\\d{4}-\\d\\d-\\d\\d|(?:(?:the )?${ORDINAL} (?:of )?${MONTH}|${MONTH} ${ORDINAL})(?:,? \\d{4})?|${MONTH}(?: \\d{4})?)`;

const ROUGHLY = anyOf(
  "about around roughly approximately nearly almost exactly only just at_least at_most up_to",
);
const AMOUNT = `(?:${ROUGHLY} |~)?(?:\\d[\\d,]*(?:\\.\\d+)?k?|${NUMERAL}(?:-${NUMERAL})?)`;
const TIME_UNIT = "(?:ms|s|m|h|d|(?:millisecond|sec|second|min|minute|hr|hour|day|week|month|year)s?)";
const PER = `(?: ?/ ?| per | an? | each )(?:${TIME_UNIT}|user|seat)`;
const DAYS = `${WEEKDAY}s?(?:(?:,| and|, and) ${WEEKDAY}s?)*(?: (?:morning|afternoon|evening|night)s?)?`;

/** In the order in which they are tried at one place in a text. */
const PATTERNS = {
  port: "port \\d{2,5}",
  version: "(?:version v?|v)\\d[\\w.-]*|\\d+\\.\\d+\\.\\d+(?:-[\\w.]+)?",
  region: "(?:us|eu|ap|sa|ca|me|af|europe|asia)-(?:north|south|east|west|central){1,2}(?:-?\\d[a-z]?)?",
  time: "(?:\\d\\d?(?::\\d\\d)? ?[ap]\\.?m\\.?|\\d\\d?:\\d\\d|noon|midnight|(?<=at )\\d\\d?$)(?: (?:utc|gmt|[cepm][esd]?s?t))?",
  day: `(?:every )?(?:${DAYS})|weekdays|weekends|the \\d\\d?(?:st|nd|rd|th)(?= of (?:each|every|the) month|$)(?: of \\w+ month)?`,
  date: DATE,
  frequency: `(?:hourly|daily|nightly|weekly|biweekly|fortnightly|monthly|quarterly|yearly|annually)|every (?:other |${AMOUNT} ?)?(?:${TIME_UNIT}|night|morning|quarter)|(?:once|twice|${AMOUNT} times)${PER}`,
  price: `(?:(?:${ROUGHLY} )?[$€£]\\d[\\d,.]*(?:[kmb]|bn| [mb]illion)?|${AMOUNT} (?:dollars|euros|pounds|usd|eur))(?:${PER})?`,
  rate: `${AMOUNT} ?(?:requests|req|calls|messages)${PER}|${AMOUNT} ?(?:rps|qps|rpm)`,
  duration: `(?:${AMOUNT}[ -]?(?:business |working )?${TIME_UNIT}|(?:half )?an? (?:minute|hour|day|week|month|year))(?: old)?`,
  size: `${AMOUNT} ?(?:[kmgt]i?b|[mg]i|(?:kilo|mega|giga|tera)?bytes)`,
  percentage: `${AMOUNT} ?(?:%|percent)`,
  count: `(?!one(?! (?!of |another|with |on |in |for |more |day |time ))|one$)${AMOUNT}`,
};

export type QuantityKind = keyof typeof PATTERNS;

export interface Quantity {
  kind: QuantityKind;
  text: string;
  before: string;
  after: string;
}

const KINDS = Object.keys(PATTERNS) as QuantityKind[];
const QUANTITY = new RegExp(
  `(?<=^| )(?:${KINDS.map((kind) => `(${PATTERNS[kind]})`).join("|")})(?=$|[ ,])`,
  "i",
);

/** The first measure, time or other typed value in a phrase, with the words on either side. */
export function quantityIn(phrase: string): Quantity | undefined {
  const match = QUANTITY.exec(phrase);
  if (!match) return undefined;
  return {
    kind: KINDS[match.findIndex((group, at) => at > 0 && group !== undefined) - 1] ?? "count",
    text: match[0],
    before: phrase.slice(0, match.index).trim(),
    after: phrase.slice(match.index + match[0].length).trim(),
  };
}

import { SPELLINGS } from "../lexicon/categories.ts";
import { anyOf, wordList, wordMap } from "../lexicon/word-list.ts";

const NUMERALS = `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
  sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety`;
const NUMBERS = new Map(wordList(NUMERALS).map((word, at) => [word, at <= 20 ? at : (at - 18) * 10]));
const NUMERAL = anyOf(NUMERALS);

/** Each unit under its worth in seconds or in kilobytes. */
const UNITS = wordMap({
  "0.001 s": "ms msec millisecond milliseconds",
  "1 s": "s sec secs second seconds",
  "60 s": "m min mins minute minutes",
  "3600 s": "h hr hrs hour hours",
  "86400 s": "d day days",
  "604800 s": "week weeks",
  "2628000 s": "month months",
  "31536000 s": "year years",
  "1 kb": "kb kib kilobytes",
  "1024 kb": "mb mib mi megabytes",
  "1048576 kb": "gb gib gi gigabytes gigs",
  "1073741824 kb": "tb tib terabytes",
});

const MONTHS = wordList(
  "january february march april may june july august september october november december",
);
const SPELLED_OUT = new RegExp(`\\b(${NUMERAL})(?:[- ](${NUMERAL}))?\\b`, "g");
const FILLERS = /(?:^| )(?:the|a|an|on|at|of|and|version|port|exactly|only|just|each|per|old)(?= |$)/g;

/** Equal for two ways of writing one value, such as "1 minute" and "60s". A rough one starts with `~`. */
export function valueKey(value: string): string {
  const plain = value
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{M}|["'`“”‘’()]/gu, "")
    .replace(/\s+/g, " ")
    .replace(/^(?:the|an?) (?!day|week|month|year|hour|minute)|\.$/g, "")
    .trim();
  const known = SPELLINGS.get(plain);
  if (known) return known;
  const key = withUnits(withDigits(plain))
    .replace(/^(?:about|around|roughly|approximately|nearly|almost|~) ?/, "~")
    .replace(/\b(?:every )?((?:mon|tues|wednes|thurs|fri|satur|sun)day)s?\b/g, "$1")
    .replace(/,/g, "")
    .replace(FILLERS, "")
    .trim()
    .split(/ +/)
    .map((word) => (word.length > 3 && SPELLINGS.get(word)) || word)
    .join(" ");
  return key || plain;
}

function withDigits(text: string): string {
  return text
    .replace(SPELLED_OUT, (_all, tens: string, ones = "zero") =>
      String((NUMBERS.get(tens) ?? 0) + (NUMBERS.get(ones) ?? 0)),
    )
    .replace(/^half an hour/, "30 minutes")
    .replace(/^an? (?=day|week|month|year|hour|minute)/, "1 ")
    .replace(/(?<=\d),(?=\d{3})/g, "")
    .replace(/\b(\d+(?:\.\d+)?)k\b/g, (_all, amount: string) => String(Number(amount) * 1000))
    .replace(/(?<=[$€£])(\d+(?:\.\d+)?) ?([mb])(?:n|illion)?\b/g, (_all, amount: string, scale: string) =>
      String(Math.round(Number(amount) * (scale === "m" ? 1e6 : 1e9))),
    )
    .replace(/\bv(?=\d)|(?<=\d)(?:st|nd|rd|th|\.x)\b/g, "")
    .replace(/\b\d{4}-(\d\d)-(\d\d)\b/g, (all, month: string, day: string) =>
      [Number(day), MONTHS[Number(month) - 1], all.slice(0, 4)].join(" "),
    );
}

function withUnits(text: string): string {
  return text
    .replace(/\b(\d\d?)(?::(\d\d))? ?([ap])\.?m\b\.?/g, (_all, hour: string, minutes = "00", half: string) =>
      [(Number(hour) % 12) + (half === "p" ? 12 : 0), minutes].join(":"),
    )
    .replace(/\b0(?=\d:)/g, "")
    .replace(/ ?(?:percent|per cent)\b/, "%")
    .replace(/\b([\d.]+) (?:dollars|usd)\b/, "$$$1")
    .replace(/\b([\d.]+) (?:euros?|eur)\b/, "€$1")
    .replace(/(?<=\d) ?\/ ?(?=[a-z])/, " per ")
    .replace(/(?<![\w.-])(\d+(?:\.\d+)?)[ -]?([a-z]+)\b/g, (all, amount: string, unit: string) => {
      const [worth, base] = UNITS.get(unit)?.split(" ") ?? [];
      return base ? `${Number((Number(amount) * Number(worth)).toPrecision(12))} ${base}` : all;
    });
}

const MONTH = anyOf(`january february march april may june july august september october november december
  jan feb mar apr jun jul aug sept? oct nov dec`);
const WEEKDAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)day";
const ORDINAL = "\\d\\d?(?:st|nd|rd|th)?";
const DATE = `(?:\\d{4}-\\d\\d-\\d\\d|(?:(?:the )?${ORDINAL} (?:of )?${MONTH}|${MONTH} ${ORDINAL})(?:,? \\d{4})?|${MONTH}(?: \\d{4})?)`;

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

type QuantityKind = keyof typeof PATTERNS;

interface Quantity {
  kind: QuantityKind;
  text: string;
}

const KINDS = Object.keys(PATTERNS) as QuantityKind[];
const QUANTITY = new RegExp(
  `(?<=^| )(?:${KINDS.map((kind) => `(${PATTERNS[kind]})`).join("|")})(?=$|[ ,])`,
  "i",
);

/** The first measure, time or other typed value in a phrase. */
export function quantityIn(phrase: string): Quantity | undefined {
  const match = QUANTITY.exec(phrase);
  if (!match) return undefined;
  return {
    kind: KINDS[match.findIndex((group, at) => at > 0 && group !== undefined) - 1] ?? "count",
    text: match[0],
  };
}

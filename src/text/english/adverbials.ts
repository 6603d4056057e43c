import { ENVIRONMENT, PLATFORM } from "../lexicon/nouns.ts";
import { anyOf } from "../lexicon/word-list.ts";
import { DATE, WEEKDAY } from "./value-key.ts";

/** A phrase without the words that say when, where and in what tone, and what those words said. */
export interface Trimmed {
  text: string;
  changed: boolean;
  additive: boolean;
  scope: string | undefined;
}

const PERIOD = `(?:week|weekend|month|year|night|morning|afternoon|quarter|sprint|release|spring|summer|autumn|fall|winter|${WEEKDAY}|${DATE})`;
const WHEN = `(?:yesterday|today|(?:earlier |late )?(?:last|this) ${PERIOD}|(?:back )?(?:in|on) (?:${DATE}|\\d{4})|over the weekend|back then|at the time|earlier|before)`;
const AGO = "(?:a |an |a few |a couple of |\\w+ )(?:day|week|month|year|while)s? (?:ago|back)";
const CHANGED = `(?:now(?: on)?|from now on|these days|nowadays|going forward|any ?more|any longer|instead|recently|lately|after all|again|(?:as of|since|starting|effective) (?:\\S+ ){0,2}?[^\\s,]+)`;
const TONE =
  anyOf(`right_now for_now at_the_moment at_present currently by_default though btw by_the_way of_course
  as_usual as_always as_before everywhere here there_now at_all a_lot so_much very_much in_total sharp fyi for_good`);
const SCOPE = `(?:(?:in|on|for(?! test| ci)|under|during) (?:the |our )?(${ENVIRONMENT}|${PLATFORM})(?: environment| env| builds?| cluster)?|(locally))`;

const OPENERS =
  anyOf(`ok okay so well yes yeah yep no nope oh hey hi also and but anyway plus fyi btw by_the_way
  heads_up heads-up note_that note remember_that remember reminder just_so_you_know for_the_record for_reference
  honestly personally currently right_now at_the_moment by_default as_you_know as_a_reminder good_news sadly
  unfortunately luckily again then still generally usually previously originally these_days_though`);
const CORRECTIONS = anyOf("actually correction update sorry turns_out it_turns_out scratch_that");

const LEADING = new RegExp(
  `^(?:${OPENERS}(?<!^no|^note)|(?:no|note)(?=[,:])|${AGO}|${WHEN}|(${CORRECTIONS}(?=[,:]| (?:the|we|i|my|our|it) )|(?:after|following) [^,]{1,50}(?=,)|${CHANGED}(?=,| (?:the|we|i|my|our|it|all) )|these days|nowadays|now)|${SCOPE}|(?:in|on|for|at|during) ((?:\\S+ ){0,2}?[^\\s,]+)(?=,| (?:we|i|the) ))[,:!]? (?:[-–—] )?`,
  "i",
);
const TRAILING = new RegExp(`,? (?:${TONE}|${AGO}|${WHEN}|(${CHANGED})|${SCOPE}|(too|as well))$`, "i");

/** What is left of a complement can't be empty or end like this: there the adverbial was the value. */
const DANGLING = /(?:^| )(?:to|from|for|on|in|at|until|by|of|is|are|was|due|the|back)$/i;

export function withoutLeading(phrase: string): Trimmed {
  const trimmed: Trimmed = { text: phrase, changed: false, additive: false, scope: undefined };
  for (let match = LEADING.exec(phrase); match; match = LEADING.exec(trimmed.text)) {
    trimmed.text = trimmed.text.slice(match[0].length);
    trimmed.changed ||= match[1] !== undefined;
    trimmed.additive ||= /^(?:also|plus)/i.test(match[0]);
    trimmed.scope ??= match[2] ?? match[3] ?? match[4];
  }
  return trimmed;
}

export function withoutTrailing(phrase: string): Trimmed {
  const trimmed: Trimmed = { text: phrase, changed: false, additive: false, scope: undefined };
  for (let match = TRAILING.exec(phrase); match; match = TRAILING.exec(trimmed.text)) {
    const rest = trimmed.text.slice(0, match.index);
    if (DANGLING.test(rest) && !/^(?:on|back on)$/i.test(rest)) break;
    trimmed.text = rest;
    trimmed.changed ||= match[1] !== undefined;
    trimmed.scope ??= match[2] ?? match[3];
    trimmed.additive ||= match[4] !== undefined;
  }
  return trimmed;
}

import type { Timing } from "../../core/records/fact.ts";
import { CHANGE_VERBS, VERBS, type Verb } from "../lexicon/verbs.ts";
import { wordSet } from "../lexicon/word-list.ts";
import { singular } from "./topic.ts";

/** A verb with its auxiliaries and adverbs, such as "has not been moved". */
export interface VerbGroup {
  /** The main verb's dictionary form. */
  verb: string;
  passive: boolean;
  negated: boolean;
  timing: Timing | undefined;
  /** It says "also": what follows adds to something else. */
  additive: boolean;
  /** A bare present such as "use", which only a plural or a pronoun can be the subject of. */
  bare: boolean;
  /** The index of the first word after it. */
  end: number;
}

const BE = wordSet("is are am was were be been being");
export const AUXILIARIES = wordSet("is are am was were has have had do does did must can");
const CHANGE_ADVERBS = wordSet("now recently finally actually since officially newly");
const ADVERBS =
  wordSet(`just currently still always usually normally generally typically really definitely already all
  only mostly mainly primarily strongly much also previously originally formerly initially fully completely
  absolutely automatically then both exclusively entirely permanently successfully`);
const NO_VERBS =
  wordSet(`the this that our their even ever know see saw feel felt mean mind care look sound matter
  found spent thought lost won broke ought appreciate agree understand remember forget`);
const ONGOING = wordSet(
  "use run live work listen date study drive host lead manage maintain pay target own learn",
);

const GROUP_WORDS = new Set([
  ...VERBS.keys(),
  ...BE,
  ...AUXILIARIES,
  ...CHANGE_ADVERBS,
  ...ADVERBS,
  "not",
  "never",
  "no",
]);

/** Verbs whose past tense reports an event that holds from then on. */
const EVENTS = wordSet(`join leave quit replace adopt remove enable disable turn stop standardise standardize
  assign cap limit add deprecate`);
const EVENT_PHRASES =
  /^(?:take over|(?:take|get|start|accept) a (?:new )?(?:job|role|position)|start (?:at|as|work)|give up|go (?:up|down|from|back|with|vegan|vegetarian|remote|public)|make .*(?:public|private|optional|required))\b/;

/** The verb group that starts at `words[start]`, if one does. The words are in lower case. */
export function verbGroupAt(words: readonly string[], start: number, guess = false): VerbGroup | undefined {
  if (!guess && !GROUP_WORDS.has(words[start] ?? "")) return undefined;
  let negated = false;
  let additive = false;
  let timing: Timing | undefined;
  let auxiliary: string | undefined;
  let past = false;
  let at = start;
  for (; at < words.length; at++) {
    const word = words[at] ?? "";
    const next = words[at + 1] ?? "";
    if (word === "not" || word === "never") negated = true;
    else if (
      (word === "no" && next === "longer") ||
      ((word === "stopped" || word === "quit") && isGerund(next))
    ) {
      [negated, timing] = [true, "changed"];
      if (word === "no") at++;
      else auxiliary = "start";
    } else if ((word === "started" || word === "began") && isGerund(next))
      [auxiliary, timing] = ["start", "changed"];
    else if (word === "used" && next === "to" && auxiliary !== "be")
      [auxiliary, timing, at] = ["do", "ended", at + 1];
    else if (CHANGE_ADVERBS.has(word)) timing ??= "changed";
    else if (ADVERBS.has(word)) additive ||= word === "also";
    else if (BE.has(word) || (AUXILIARIES.has(word) && auxiliary === undefined)) {
      past ||= /^(?:was|were|had|did)$/.test(word);
      auxiliary = BE.has(word) ? "be" : word.startsWith("ha") ? "have" : "do";
    } else if (word === "got" && auxiliary === undefined && VERBS.get(next)?.form === "past") {
      [auxiliary, timing] = ["be", "changed"];
    } else break;
  }

  const guessable = auxiliary === "do" || (guess && (words[0] !== "we" || start === 1));
  const run: Verb | undefined =
    auxiliary === "be" && words[at] === "run" ? { lemma: "run", form: "past" } : undefined;
  const main = run ?? VERBS.get(words[at] ?? "") ?? (guessable ? guessed(words, at, auxiliary) : undefined);
  if (main?.lemma === "time" && words[at + 1] !== "out") return undefined;
  if (main && follows(auxiliary, main.form, main.lemma)) {
    const event =
      main.form === "past" && (auxiliary !== "be" || past) && isEvent(main.lemma, words.slice(at + 1));
    // A change that did not happen says nothing of how things are.
    if (negated && timing === undefined && (event || (past && CHANGE_VERBS.has(main.lemma))))
      return undefined;
    if (event) timing = "changed";
    else if (past || (main.form === "past" && auxiliary === undefined)) timing = "past";
    else if (main.form === "past" && auxiliary === "have" && !ONGOING.has(main.lemma)) timing = "past";
    const passive = auxiliary === "be" && main.form === "past";
    return {
      negated,
      additive,
      verb: main.lemma,
      passive,
      timing,
      bare: !auxiliary && main.form === "base",
      end: at + 1,
    };
  }
  if (auxiliary === undefined || auxiliary === "start" || main?.form === "gerund") return undefined;
  return {
    verb: auxiliary,
    passive: false,
    bare: false,
    negated,
    additive,
    timing: past ? "past" : timing,
    end: at,
  };
}

function isGerund(word: string): boolean {
  return VERBS.get(word)?.form === "gerund";
}

/** "Is set to" describes a state, where "was set to" and "has set" report a change. */
function isEvent(lemma: string, rest: readonly string[]): boolean {
  return CHANGE_VERBS.has(lemma) || EVENTS.has(lemma) || EVENT_PHRASES.test(`${lemma} ${rest.join(" ")}`);
}

/** A verb that the lexicon lacks, told by its place: after "we" or "does not", or ending in -s after a noun. */
function guessed(words: readonly string[], at: number, auxiliary: string | undefined): Verb | undefined {
  const [previous = "", word = "", next] = words.slice(at - 1, at + 2);
  if (next === undefined || !/^[a-z-]{3,}$/.test(word) || /(?:ed|ing|ly)$/.test(word) || NO_VERBS.has(word))
    return undefined;
  if (auxiliary === "do" || words[0] === "we") return { lemma: word, form: "base" };
  const third = /[^sui]s$/.test(word) && !/[^su]s$/.test(previous) && !/^(?:of|that|which|and)$/.test(next);
  return third && auxiliary === undefined && at > 1 ? { lemma: singular(word), form: "third" } : undefined;
}

function follows(auxiliary: string | undefined, form: string, lemma: string): boolean {
  if (auxiliary === "be") return form === "past" || (form === "gerund" && ONGOING.has(lemma));
  if (auxiliary === "have") return form === "past";
  if (auxiliary === "do") return form === "base";
  return (auxiliary === "start") === (form === "gerund");
}

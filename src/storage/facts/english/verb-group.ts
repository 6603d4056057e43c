import type { Timing } from "../../../core/records/fact.ts";
import { CHANGE_VERBS, VERBS } from "../lexicon/verbs.ts";
import { wordSet } from "../lexicon/word-list.ts";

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

export const BE = wordSet("is are am was were be been being");
export const AUXILIARIES = wordSet("is are am was were has have had do does did must can");
const CHANGE_ADVERBS = wordSet("now recently just finally actually since officially newly");
const ADVERBS =
  wordSet(`currently still always usually normally generally typically really definitely already all
  only mostly mainly primarily strongly much also previously originally formerly initially fully completely
  absolutely automatically then both exclusively entirely permanently successfully`);
const ONGOING = wordSet("use run live work listen date study drive host lead manage maintain pay target own");

/** Verbs whose past tense reports an event that holds from then on. */
const EVENTS =
  wordSet(`join leave quit start take get replace adopt remove enable disable turn stop give buy go
  standardise standardize make assign cap limit`);

/** The verb group that starts at `words[start]`, if one does. The words are in lower case. */
export function verbGroupAt(words: readonly string[], start: number): VerbGroup | undefined {
  const group = { passive: false, negated: false, additive: false, bare: false };
  let timing: Timing | undefined;
  let auxiliary: string | undefined;
  let past = false;
  let at = start;
  for (; at < words.length; at++) {
    const word = words[at] ?? "";
    const next = words[at + 1] ?? "";
    if (word === "not" || word === "never") group.negated = true;
    else if ((word === "no" && next === "longer") || (/^(?:stopped|quit)$/.test(word) && isGerund(next))) {
      [group.negated, timing] = [true, "changed"];
      if (word === "no") at++;
      else auxiliary = "start";
    } else if (/^(?:started|began)$/.test(word) && isGerund(next)) [auxiliary, timing] = ["start", "changed"];
    else if (word === "used" && next === "to" && auxiliary !== "be")
      [auxiliary, timing, at] = ["do", "ended", at + 1];
    else if (CHANGE_ADVERBS.has(word)) timing ??= "changed";
    else if (ADVERBS.has(word)) group.additive ||= word === "also";
    else if (BE.has(word) || (AUXILIARIES.has(word) && auxiliary === undefined)) {
      past ||= /^(?:was|were|had|did)$/.test(word);
      auxiliary = BE.has(word) ? "be" : word.startsWith("ha") ? "have" : "do";
    } else if (word === "got" && auxiliary === undefined && VERBS.get(next)?.form === "past") {
      [auxiliary, timing] = ["be", "changed"];
    } else break;
  }

  const main = VERBS.get(words[at] ?? "");
  if (main && follows(auxiliary, main.form, main.lemma)) {
    const event = main.form === "past" && isEvent(main.lemma, auxiliary === "be" && !past);
    if (event && group.negated && timing === undefined && auxiliary !== "be") return undefined;
    if (event) timing = "changed";
    else if (past || (main.form === "past" && auxiliary === undefined)) timing = "past";
    const passive = auxiliary === "be" && main.form === "past";
    return {
      ...group,
      verb: main.lemma,
      passive,
      timing,
      bare: !auxiliary && main.form === "base",
      end: at + 1,
    };
  }
  if (auxiliary === undefined || auxiliary === "start" || main?.form === "gerund") return undefined;
  return { ...group, verb: auxiliary, timing: past ? "past" : timing, end: at };
}

function isGerund(word: string): boolean {
  return VERBS.get(word)?.form === "gerund";
}

/** "Is set to" describes a state, where "was set to" and "has set" report a change. */
function isEvent(lemma: string, presentPassive: boolean): boolean {
  return !presentPassive && (CHANGE_VERBS.has(lemma) || EVENTS.has(lemma));
}

function follows(auxiliary: string | undefined, form: string, lemma: string): boolean {
  if (auxiliary === "be") return form === "past" || (form === "gerund" && ONGOING.has(lemma));
  if (auxiliary === "have") return form === "past";
  if (auxiliary === "do") return form === "base";
  return (auxiliary === "start") === (form === "gerund");
}

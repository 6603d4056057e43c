import { classifyError, readCall, tokensOf } from "../../calls/index.ts";
import { checkPreconditions, PARTS } from "../../conditions/index.ts";
import type { EvaluationCase } from "../../core/records/lesson.ts";
import type { LessonContent } from "../../core/records/lesson-content.ts";
import type { ToolCall } from "../../core/records/run.ts";
import { termsOf } from "../../text/index.ts";
import type { Ask } from "../ask.ts";
import { kindsOfFile } from "../precedents/compare-fixes.ts";
import { matchCall } from "./match-call.ts";
import { familiesIn, familyOf } from "./match-family.ts";
import { matchQuery, subjectsOf } from "./match-query.ts";
import { meaningOf, resemblance } from "./resemblance.ts";
import { writtenTrigger } from "./written-trigger.ts";

/**
 * One kind of trigger, held against what has just happened: its matcher, and the quick test that hooks put before it.
 * A lesson can match only when every cue of one of the sets that it needs is given.
 */
export interface Probe {
  /** Of the kind of trigger. Hooks cache the lessons' cues under it. */
  name: string;
  /** From 0 (unrelated) to 1. */
  score(lesson: LessonContent): number;
  neededBy(lesson: LessonContent): string[][];
  given(): string[];
}

/** How lessons are triggered by a matter. Where there is no probe, every lesson has to be read. */
export function probeOf(ask: Ask): Probe | undefined {
  if (ask.about === "call") return callProbe(ask.call);
  if (ask.about === "edit") return editProbe(ask.files);
  return ask.about === "failure" ? errorProbe(ask.error) : undefined;
}

/** Whether the lesson would be offered, or would caution, at that moment. */
export function firesOn(
  lesson: LessonContent,
  { query, stated, call, environment }: EvaluationCase,
): boolean {
  const matches =
    (query !== undefined && answers(lesson, query, stated)) ||
    (call !== undefined && matchCall(lesson, call));
  return matches && checkPreconditions(lesson.preconditions, environment, favourableAnswers(lesson)).applies;
}

/** People state a fact or a rule in whatever words, so a term in common is all that can be asked of a statement. */
function answers(lesson: LessonContent, query: string, isStatement = lesson.kind === "fact"): boolean {
  if (!isStatement) return matchQuery(lesson, query) > 0;
  const { title, body, root_cause, steps = [] } = lesson;
  const { terms } = meaningOf([title, body, root_cause, ...steps].join(" "));
  return [...meaningOf(query).terms].some((term) => terms.has(term));
}

/** No record can answer a condition in prose, so a replay takes the author's word for it. */
function favourableAnswers({ preconditions }: LessonContent): Record<string, boolean> {
  return Object.fromEntries(
    PARTS.flatMap((part) => (preconditions?.[part] ?? []).map((text) => [text, part === "must"])),
  );
}

/** A word that ends in `=` stands for any value, and so is no word of the call's. */
export function callProbe(call: ToolCall): Probe {
  return {
    name: "call",
    score: (lesson) => Number(matchCall(lesson, call)),
    neededBy: (lesson) =>
      (lesson.trigger ?? writtenTrigger(lesson)).calls.map(({ program, has }) => [
        program,
        ...has.flatMap((phrase) => phrase.split(" ")).filter((word) => word !== "" && !word.endsWith("=")),
      ]),
    given: () => readCall(call).flatMap((one) => [one.program, ...tokensOf(one)]),
  };
}

function editProbe(files: readonly string[]): Probe {
  const kinds = files.flatMap(kindsOfFile);
  const filesOf = ({ trigger }: LessonContent): string[] => trigger?.prevents?.files ?? [];
  return {
    name: "edit",
    score: (lesson) => Number(filesOf(lesson).some((kind) => kinds.includes(kind))),
    neededBy: (lesson) => filesOf(lesson).map((kind) => [kind]),
    given: () => kinds,
  };
}

/** Given by an output that holds no error of known form. Only then can a lesson about another error match its words. */
const UNFAMILIAR = "no known error";

export function errorProbe(output: string): Probe {
  return {
    name: "error",
    score: (lesson) => matchQuery(lesson, output),

    neededBy(lesson) {
      const { trigger, symptom = "" } = lesson;
      if (trigger?.tasks) return [[]];
      const byWords = tellingTerms(lesson).map((term) => [term]);
      const unfamiliar = (sets: string[][]): string[][] => sets.map((cues) => [UNFAMILIAR, ...cues]);
      if (trigger?.signatures.length) {
        const byCall = trigger.calls.map(({ program, has }) => termsOf([program, ...has].join(" ")));
        return [...trigger.signatures.map(signatureCues), ...unfamiliar([...byCall, ...byWords])];
      }
      const quoted = classifyError(symptom).known();
      const bySignature = quoted.map(({ signature }) => [signature]);
      const subjects = subjectsOf(lesson, quoted);
      const family = familyOf(lesson);
      const loosely = family ? [...byWords, [familyCue(family.name)]] : byWords;
      return subjects.length === 0
        ? [...bySignature, ...loosely]
        : [...bySignature, plainWords(subjects.join(" ")), ...unfamiliar(loosely)];
    },

    given() {
      const report = classifyError(output);
      const lines = report.lines();
      const signatures = report.known().map(({ signature }) => signature);
      const { terms } = meaningOf(lines.join("\n"));
      const families = familiesIn(output).map(familyCue);
      return [
        ...(signatures.length > 0 ? signatures : [UNFAMILIAR]),
        ...families,
        ...terms,
        ...plainWords(output),
      ];
    },
  };
}

/** A prompt is matched as an error is. Conventions are ranked against each other, so all of them are read. */
export function promptProbe(prompt: string): Probe {
  const probe = errorProbe(prompt);
  return {
    ...probe,
    name: "prompt",
    neededBy: (lesson) => (lesson.trigger?.prevents ? [[]] : probe.neededBy(lesson)),
  };
}

function familyCue(name: string): string {
  return `family ${name}`;
}

function signatureCues(signature: string): string[] {
  const [form, ...words] = signature.split(" ");
  return form === "says" ? plainWords(words.join(" ")) : [signature];
}

/** The terms that make a query resemble the lesson even when it holds nothing else. */
function tellingTerms({ title, symptom, body }: LessonContent): string[] {
  const terms = [title, symptom ?? "", body ?? ""].flatMap((text) =>
    [...meaningOf(text).terms].filter((term) => resemblance(text, { terms: new Set([term]), weight: 1 }) > 0),
  );
  return [...new Set(terms)];
}

function plainWords(text: string): string[] {
  return text.toLowerCase().match(/[a-z\d]+/g) ?? [];
}

import { classifyError, readCall, tokensOf } from "../../calls/index.ts";
import type { LessonContent } from "../../core/records/lesson-content.ts";
import type { ToolCall } from "../../core/records/run.ts";
import { termsOf } from "../../text/index.ts";
import { meaningOf, resemblance } from "./resemblance.ts";
import { writtenTrigger } from "./written-trigger.ts";

/** A quick test that goes before a matcher: a lesson can match only what gives every cue of one of its sets. */
export interface Cues<Subject> {
  name: string;
  neededBy(lesson: LessonContent): string[][];
  givenBy(subject: Subject): string[];
}

/** For `matchCall`. A word that ends in `=` stands for any value, and so is no word of the call's. */
export const CALL_CUES: Cues<ToolCall> = {
  name: "call",
  neededBy: (lesson) =>
    (lesson.trigger ?? writtenTrigger(lesson)).calls.map(({ program, has }) => [
      program,
      ...has.flatMap((phrase) => phrase.split(" ")).filter((word) => word !== "" && !word.endsWith("=")),
    ]),
  givenBy: (call) => readCall(call).flatMap((one) => [one.program, ...tokensOf(one)]),
};

/** Given by an output that holds no error of known form. Only then can a lesson about another error match its words. */
const UNFAMILIAR = "no known error";

/** For `matchQuery`, given what a failed call printed. */
export const ERROR_CUES: Cues<string> = {
  name: "error",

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
    const subjects = quoted.flatMap(({ subject }) => subject ?? []);
    return subjects.length === 0
      ? [...bySignature, ...byWords]
      : [...bySignature, plainWords(subjects.join(" ")), ...unfamiliar(byWords)];
  },

  givenBy(output) {
    const report = classifyError(output);
    const lines = report.lines();
    const signatures = report.known().map(({ signature }) => signature);
    const { terms } = meaningOf(lines.join("\n"));
    return [...(signatures.length > 0 ? signatures : [UNFAMILIAR]), ...terms, ...plainWords(output)];
  },
};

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

import { cleanText } from "../../core/clean-text.ts";
import type { Run, RunEvent } from "../../core/records/run.ts";
import { count } from "../../core/wording.ts";
import { maskDeep, maskSecrets, withoutFrames } from "../../screening/index.ts";

const LONGEST_OUTPUT = 16_000;
const LONGEST_MESSAGE = 64_000;

/** The run's own fields, fit to store. Its events are screened one by one, and only those that are new. */
export function screenRun(run: Run): Run {
  const { events, task, approach, ...facts } = run;
  return {
    ...maskDeep(mapTexts(facts, cleanText)),
    session_id: cleanText(run.session_id),
    task: screenText(task, LONGEST_MESSAGE).trim(),
    ...(approach !== undefined && { approach: screenText(approach, LONGEST_MESSAGE) }),
    events,
  };
}

/** The event cleaned, masked, cut to size, and without anything that Hardwon itself injected. */
export function screenEvent<Event extends RunEvent>(event: Event): Event {
  if (event.type === "message") return { ...event, text: screenText(event.text, LONGEST_MESSAGE).trim() };
  return {
    ...event,
    tool: cleanText(event.tool),
    input: screenInput(event.input),
    output: screenText(event.output, LONGEST_OUTPUT),
  };
}

/** A call's fingerprint needs its screened input too, and masking is the dearest part of an import. */
const screenedInputs = new WeakMap<object, unknown>();

function screenInput(input: unknown): unknown {
  const known = screenedInputs.get(Object(input));
  if (known !== undefined) return known;
  const screened = mapTexts(maskDeep(mapTexts(input, cleanText)), (text) =>
    headAndTail(text, LONGEST_OUTPUT),
  );
  screenedInputs.set(Object(input), screened).set(Object(screened), screened);
  return screened;
}

/** Masking comes before the cut, which could leave part of a secret that no longer looks like one. */
function screenText(text: string, longest: number): string {
  return headAndTail(maskSecrets(withoutFrames(cleanText(text))), longest);
}

function headAndTail(text: string, longest: number): string {
  if (text.length <= longest) return text;
  const head = text.slice(0, longest / 2);
  const tail = text.slice(-longest / 2);
  return `${head}\n[${count(text.length - longest, "character")} left out]\n${tail}`.toWellFormed();
}

function mapTexts<T>(value: T, change: (text: string) => string): T {
  if (typeof value === "string") return change(value) as T;
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change)) as T;
  if (value === null || typeof value !== "object") return value;
  const entries = Object.entries(value).map(([key, item]) => [change(key), mapTexts(item, change)]);
  return Object.fromEntries(entries) as T;
}

import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import type { Context } from "../../core/context.ts";
import type { FixPart } from "../../core/records/case.ts";
import type { EvaluationCase } from "../../core/records/evaluation-case.ts";
import type { Source } from "../../core/records/lesson-content.ts";
import type { StoredLesson } from "../../core/records/stored-lesson.ts";
import { matchQuery } from "../../experience/match-query.ts";

const LONGEST_MOMENT = 1200;
const LINES_COMPARED = 200;

const momentSchema = z.object({
  session_id: z.string().nullable(),
  text: z.string(),
  quotes: z.array(z.string()).describe("The parts of the text that the lesson rests on"),
});

export const momentsSchema = z.object({
  failure: momentSchema.nullable(),
  preparations: z.array(momentSchema).describe("The steps that came between, without which the fix fails"),
  fix: momentSchema.nullable(),
});

type Moment = z.infer<typeof momentSchema>;
type Place = Partial<Source>;

/** One failure that a lesson rests on, and what cured it in the same session. */
export async function momentsOf(
  context: Context,
  lesson: StoredLesson,
  cases: readonly EvaluationCase[],
): Promise<z.infer<typeof momentsSchema>> {
  const citedFix = lesson.sources.find(({ shows }) => shows === "fix");
  const failures = lesson.sources.filter(({ shows }) => shows === "failure");
  const failure: Place | undefined =
    failures.find(({ session_id }) => session_id === citedFix?.session_id) ??
    failures[0] ??
    cases.find(({ expect, memory_id }) => expect === "fire" && memory_id !== undefined);
  const fix = citedFix ?? (await stepAsAdvised(context, lesson, failure));
  const parts = (await partsOf(context, failure, fix)).filter((part) => isAdvised(lesson, part));
  const done = parts.filter(({ kind }) => kind !== "drop").map(({ text }) => text);
  const changes = naming(done.length > 0 ? done : commandsIn(lesson));

  const preparations: Moment[] = [];
  for (const memory_id of new Set(parts.flatMap((part) => part.memory_id ?? []))) {
    if (memory_id === fix?.memory_id) continue;
    const step = await momentAt(context, { session_id: fix?.session_id, memory_id }, changes);
    if (step) preparations.push(step);
  }
  return {
    failure: await momentAt(context, failure, (text) => errorIn(text, lesson, failure)),
    preparations,
    fix: await momentAt(context, fix, changes),
  };
}

/** What the learner saw being done differently. */
async function partsOf({ store }: Context, failure?: Place, fix?: Place): Promise<FixPart[]> {
  if (failure?.memory_id === undefined || !fix) return [];
  const recorded = await store.cases.failuresAt([failure.memory_id]);
  return recorded.find((each) => each.fix?.memory_id === fix.memory_id)?.fix?.parts ?? [];
}

/** Whatever else the session did on the way, such as editing a file, is no part of the lesson. */
function isAdvised({ trigger, steps = [] }: StoredLesson, { pattern, text }: FixPart): boolean {
  const isRemedy = trigger?.remedies?.some((remedy) => isDeepStrictEqual(remedy, pattern));
  return isRemedy || steps.some((step) => step.includes(text));
}

/** A written lesson cites whole sessions. Its fix is the first step after the failure that ran what it advises, and worked. */
async function stepAsAdvised(
  { store }: Context,
  lesson: StoredLesson,
  failure: Place | undefined,
): Promise<Place | undefined> {
  const commands = commandsIn(lesson);
  if (failure?.session_id === undefined || commands.length === 0) return undefined;
  for (const run of await store.runs.bySession(failure.session_id)) {
    const steps = await store.runs.steps(run.id);
    const failed = steps.findIndex(({ memory_id }) => memory_id === failure.memory_id);
    if (failed < 0) continue;
    const cure = steps.slice(failed + 1).find(({ ok, input }) => {
      const { command } = Object(input) as { command?: unknown };
      return ok && typeof command === "string" && commands.some((each) => command.includes(each));
    });
    return cure && { session_id: failure.session_id, memory_id: cure.memory_id };
  }
  return undefined;
}

function commandsIn({ steps = [] }: StoredLesson): string[] {
  return steps.flatMap((step) => step.match(/`[^`\n]+`/g) ?? []).map((code) => code.slice(1, -1));
}

/** Picks those of `words` that a step holds, or else the call that it opens with. */
function naming(words: readonly string[]): (text: string) => string[] {
  return (text) => {
    const held = words.filter((word) => word !== "" && text.includes(word));
    return held.length > 0 ? held : text.replace(/^\$ /, "").split("\n", 1);
  };
}

/** The words that the lesson quotes from this memory, or else the line that fits its symptom best. */
function errorIn(text: string, lesson: StoredLesson, failure: Place | undefined): string[] {
  const cited = lesson.sources.filter(({ memory_id }) => memory_id === failure?.memory_id);
  const quoted = cited.flatMap(({ quote }) => quote ?? []);
  if (quoted.length > 0) return quoted;
  const [best] = text
    .split("\n")
    .slice(-LINES_COMPARED)
    .map((line) =>
      line
        .trim()
        .slice(0, LONGEST_MOMENT / 3)
        .toWellFormed(),
    )
    .map((line) => ({ line, fit: matchQuery(lesson, line) }))
    .sort((a, b) => b.fit - a.fit);
  return best && best.fit > 0 ? [best.line] : [];
}

async function momentAt(
  { store }: Context,
  place: Place | undefined,
  quotesIn: (text: string) => string[],
): Promise<Moment | null> {
  const [memory] = place?.memory_id === undefined ? [] : await store.memories.get([place.memory_id]);
  const whole = memory?.state === "visible" ? memory.text : place?.quote;
  if (whole === undefined) return null;
  const quotes = [...new Set(quotesIn(whole))];
  const text = shortened(whole, quotes[0] ?? "");
  return {
    session_id: place?.session_id ?? null,
    text,
    quotes: quotes.filter((each) => text.includes(each)),
  };
}

/** A step's text opens with its command and mostly ends with its result. Of the middle, only the quote is kept. */
function shortened(text: string, quote: string): string {
  if (text.length <= LONGEST_MOMENT) return text;
  const ends = [text.slice(0, LONGEST_MOMENT / 3), text.slice((-2 * LONGEST_MOMENT) / 3)];
  const isLost = text.includes(quote) && !ends.some((end) => end.includes(quote));
  const kept = isLost ? ends.toSpliced(1, 0, quote.slice(0, LONGEST_MOMENT)) : ends;
  return kept.join("\n…\n").toWellFormed();
}

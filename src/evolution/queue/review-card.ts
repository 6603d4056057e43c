import { z } from "zod";
import { DAY } from "../../core/clock.ts";
import type { Context } from "../../core/context.ts";
import type { EvaluationCase } from "../../core/records/evaluation-case.ts";
import type { Problem } from "../../core/records/exposure.ts";
import { lessonSchema } from "../../core/records/lesson.ts";
import type { Source } from "../../core/records/lesson-content.ts";
import type { StoredLesson } from "../../core/records/stored-lesson.ts";
import { firesOn } from "../../experience/fires-on.ts";
import { describeContent } from "../describe-content.ts";
import { describeCase } from "../evaluation/report.ts";
import { presentLesson } from "../present-lesson.ts";
import { failedChecks, isReleased } from "../rules/release-policy.ts";
import { type CandidateGroup, RISKS } from "./rank-candidates.ts";

const MOST_EXAMPLES = 5;
const LONGEST_MOMENT = 1200;
const DIFF_TIME_LIMIT = 1000;

const momentSchema = z.object({ session_id: z.string().nullable(), text: z.string() });
type Moment = z.infer<typeof momentSchema>;

/** All that a reviewer needs on one screen. */
export const reviewCardSchema = z.object({
  lesson: lessonSchema,
  approvable: z.boolean(),
  recurrence: z.number().describe("The sessions that show it, or the times that it was proposed"),
  risk: z.enum(RISKS),
  similar: z.array(lessonSchema.pick({ id: true, version: true, content_hash: true, title: true })),
  diff: z
    .string()
    .nullable()
    .describe("From the version in use, or else the last one. null for a new lesson"),
  failure: momentSchema.nullable(),
  fix: momentSchema.nullable(),
  would_fire: z
    .object({ count: z.number(), of: z.number(), examples: z.array(momentSchema) })
    .describe("Among its recorded cases and the latest requests for lessons"),
});

export type ReviewCard = z.infer<typeof reviewCardSchema>;

export async function reviewCard(
  context: Context,
  group: CandidateGroup,
  problems: readonly Problem[],
): Promise<ReviewCard> {
  const { lead, similar, recurrence, risk } = group;
  const cases = (await context.store.datasets.get(lead.evaluations.recorded.dataset_hash))?.cases ?? [];
  const fix = lead.sources.find((source) => source.shows === "fix");
  const failures = lead.sources.filter((source) => source.shows === "failure");
  const failure =
    failures.find((source) => source.session_id === fix?.session_id) ??
    failures[0] ??
    cases.find((each) => each.expect === "fire" && each.memory_id !== undefined);
  return {
    lesson: presentLesson(context, lead),
    approvable: failedChecks(lead).length === 0,
    recurrence,
    risk,
    similar: similar.map(({ id, version, content_hash, title }) => ({ id, version, content_hash, title })),
    diff: await diffOf(context, lead),
    failure: await momentOf(context, failure),
    fix: await momentOf(context, fix),
    would_fire: wouldFire(lead, [...cases, ...problems.toReversed().map(asCase)]),
  };
}

async function diffOf({ store }: Context, lesson: StoredLesson): Promise<string | null> {
  const versions = await store.lessons.versions(lesson.id);
  const before = versions.find(isReleased) ?? versions.find((version) => version.version === lesson.based_on);
  if (!before) return null;
  const { diffLines } = await import("diff");
  const [removed, added] = [inFull(before), inFull(lesson)];
  const changes = diffLines(removed, added, { timeout: DIFF_TIME_LIMIT }) ?? [
    { value: removed, removed: true, added: false },
    { value: added, removed: false, added: true },
  ];
  const lines = changes.flatMap((change) =>
    change.value
      .slice(0, -1)
      .split("\n")
      .map((line) => `${change.added ? "+" : change.removed ? "-" : " "} ${line}`),
  );
  return lines.join("\n");
}

/** With the parts that agents aren't shown, so that no change escapes the reviewer. */
function inFull(lesson: StoredLesson): string {
  const { preconditions, lifetime_ms, trigger } = lesson;
  const lines = [
    describeContent(lesson),
    preconditions && `Typically: ${JSON.stringify(preconditions.typical_env)}`,
    lifetime_ms && `Lapses after days: ${lifetime_ms / DAY}`,
    trigger && `Matches: ${JSON.stringify(trigger)}`,
  ];
  return `${lines.filter(Boolean).join("\n")}\n`;
}

async function momentOf({ store }: Context, source: Partial<Source> | undefined): Promise<Moment | null> {
  const [memory] = source?.memory_id === undefined ? [] : await store.memories.get([source.memory_id]);
  const text = memory?.state === "visible" ? withoutMiddle(memory.text) : source?.quote;
  return text === undefined ? null : { session_id: source?.session_id ?? null, text };
}

/** A step's text opens with its command, and mostly ends with its error. */
function withoutMiddle(text: string): string {
  if (text.length <= LONGEST_MOMENT) return text;
  return `${text.slice(0, LONGEST_MOMENT / 3)}\n…\n${text.slice((-2 * LONGEST_MOMENT) / 3)}`.toWellFormed();
}

function asCase({ query, environment, session_id }: Problem): EvaluationCase {
  return { expect: "fire", query, environment, session_id };
}

function wouldFire(lesson: StoredLesson, cases: readonly EvaluationCase[]): ReviewCard["would_fire"] {
  const fired = cases.filter((each) => firesOn(lesson, each));
  const examples = fired
    .slice(0, MOST_EXAMPLES)
    .map((each) => ({ session_id: each.session_id ?? null, text: describeCase(each) }));
  return { count: fired.length, of: cases.length, examples };
}

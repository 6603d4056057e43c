import { z } from "zod";
import type { Context } from "../../core/context.ts";
import type { EvaluationCase } from "../../core/records/evaluation-case.ts";
import { lessonSchema } from "../../core/records/lesson.ts";
import type { StoredLesson } from "../../core/records/stored-lesson.ts";
import { firesOn } from "../../experience/fires-on.ts";
import { describeCase } from "../evaluation/report.ts";
import { presentLesson } from "../present-lesson.ts";
import { failedChecks } from "../rules/release-policy.ts";
import { diffFromLast } from "./diff-from-last.ts";
import { momentsOf, momentsSchema } from "./moments.ts";
import { type CandidateGroup, RISKS } from "./rank-candidates.ts";

const MOST_EXAMPLES = 5;
const REQUESTS_REPLAYED = 200;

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
  ...momentsSchema.shape,
  would_fire: z
    .object({
      count: z.number(),
      of: z.number(),
      examples: z.array(z.object({ session_id: z.string().nullable(), text: z.string() })),
    })
    .describe("Among its recorded cases and the latest requests for lessons"),
});

export type ReviewCard = z.infer<typeof reviewCardSchema>;

/** A card for each group. A shared lesson is replayed on the requests of `project_id`, or without one on everyone's. */
export async function reviewCards(
  context: Context,
  groups: readonly CandidateGroup[],
  project_id: string | undefined,
): Promise<ReviewCard[]> {
  const requestsIn = new Map<string | undefined, EvaluationCase[]>();
  const cards: ReviewCard[] = [];
  for (const group of groups) {
    const project = group.lead.project_id ?? project_id;
    const requests = requestsIn.get(project) ?? (await latestRequests(context, project));
    requestsIn.set(project, requests);
    cards.push(await cardOf(context, group, requests));
  }
  return cards;
}

async function latestRequests({ store }: Context, project_id: string | undefined): Promise<EvaluationCase[]> {
  return (await store.exposures.problems({ project_id, limit: REQUESTS_REPLAYED }))
    .toReversed()
    .map(({ query, environment, session_id }) => ({ expect: "fire", query, environment, session_id }));
}

async function cardOf(
  context: Context,
  { lead, similar, recurrence, risk }: CandidateGroup,
  requests: readonly EvaluationCase[],
): Promise<ReviewCard> {
  const cases = (await context.store.datasets.get(lead.evaluations.recorded.dataset_hash))?.cases ?? [];
  return {
    lesson: presentLesson(context, lead),
    approvable: failedChecks(lead).length === 0,
    recurrence,
    risk,
    similar: similar.map(({ id, version, content_hash, title }) => ({ id, version, content_hash, title })),
    diff: await diffFromLast(context, lead),
    ...(await momentsOf(context, lead, cases)),
    would_fire: wouldFire(lead, [...cases, ...requests]),
  };
}

/** Its examples are as varied as they can be: a wording comes again only once the others have had their turn. */
function wouldFire(lesson: StoredLesson, cases: readonly EvaluationCase[]): ReviewCard["would_fire"] {
  const fired = cases
    .filter((each) => firesOn(lesson, each))
    .map((each) => ({ session_id: each.session_id ?? null, text: describeCase(each) }));
  const seen = new Set<string>();
  const firsts = fired.filter(({ text }) => !seen.has(text) && seen.add(text));
  const examples = [...new Set([...firsts, ...fired])].slice(0, MOST_EXAMPLES);
  return { count: fired.length, of: cases.length, examples };
}

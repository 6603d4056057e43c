import { z } from "zod";
import { type Audience, matchLessons, matchQuery, selectLessons } from "../../advice/index.ts";
import { checkPreconditions, explainClause, keysOf, parseCondition } from "../../conditions/index.ts";
import { type Environment, environmentSchema } from "../../core/records/environment.ts";
import { lessonSchema } from "../../core/records/lesson.ts";
import type { LiveLesson } from "../../core/records/stored-lesson.ts";
import { expireDue, RELEASED } from "../../gate/index.ts";
import { frame } from "../../screening/index.ts";
import { placeFields, wording } from "../fields.ts";
import { locate } from "../locate.ts";
import { defineOperation } from "../operation.ts";

/** A session that no canary holds out and no exploration withholds from. */
const EVERYONE: Audience = { session_id: "", policy: "solo", exploration_share: 0 };

const clauseSchema = z.object({
  part: z.enum(["must", "must_not"]),
  condition: z.string(),
  key: z.string().nullable().describe("The fact that it tests. null for prose"),
  reason: z.enum(["unmet", "excluded", "unknown"]).optional().describe("Why it blocks, if it does"),
  explanation: z.string(),
});

const matchSchema = lessonSchema
  .pick({ id: true, version: true, kind: true, status: true, title: true })
  .extend({ clauses: z.array(clauseSchema) });

export const playbookPreview = defineOperation({
  name: "playbook_preview",
  summary:
    "See what playbook_recall would answer, clause by clause, without recording a request or an exposure.",
  role: "reader",
  input: z.strictObject({
    query: wording.describe("A task, or an error's text"),
    confirm: z.record(z.string(), z.boolean()).optional().describe("Answers to conditions written in prose"),
    limit: z.int().min(1).max(100).default(10).describe("For each of the three lists"),
    ...placeFields,
  }),
  output: z.object({
    applicable: z.array(
      matchSchema.extend({
        ...lessonSchema.pick({ steps: true, body: true }).shape,
        differences: z.array(z.string()).describe("From its typical environment"),
      }),
    ),
    blocked: z.array(matchSchema),
    pending: z.array(matchSchema),
    environment: environmentSchema.describe("The facts that it went by"),
  }),
  command: { words: "playbook preview", positional: ["query"] },

  async handle(context, { query, confirm, limit, ...whereabouts }) {
    await expireDue(context);
    const place = await locate(context, whereabouts, "read");
    const live = await context.store.lessons.live(place.owner.project_id, [...RELEASED, "candidate"]);
    const { released, pending } = matchLessons(live, EVERYONE, (lesson) => matchQuery(lesson, query));
    const related = [...released.map(({ lesson }) => lesson), ...pending];
    const environment = await place.environment(related.flatMap((lesson) => keysOf(lesson.preconditions)));
    const situation = { environment, confirm, deviations: new Map(), limit };
    const { applicable, blocked } = selectLessons(released, situation);
    const judged = (lesson: LiveLesson): LiveLesson & { clauses: Clause[] } => ({
      ...lesson,
      clauses: clausesOf(lesson, environment, confirm),
    });
    return {
      applicable: applicable.map(({ lesson, differences }) => ({ ...judged(lesson), differences })),
      blocked: blocked.slice(0, limit).map(({ lesson }) => judged(lesson)),
      pending: pending.slice(0, limit).map(judged),
      environment,
    };
  },

  render({ applicable, blocked, pending }) {
    const lines = Object.entries({ applies: applicable, blocked, unreviewed: pending }).flatMap(
      ([state, lessons]) =>
        lessons.flatMap(({ id, title, clauses }) => [
          `${state}: ${id} ${title}`,
          ...clauses.map(({ explanation }) => `  ${explanation}`),
        ]),
    );
    return lines.length === 0 ? "No lesson is about this." : frame("a preview", lines.join("\n"));
  },
});

type Clause = z.infer<typeof clauseSchema>;

function clausesOf(
  { preconditions }: LiveLesson,
  environment: Environment,
  confirm: Record<string, boolean> | undefined,
): Clause[] {
  return checkPreconditions(preconditions, environment, confirm).clauses.map((clause) => {
    const parsed = parseCondition(clause.condition);
    return {
      ...clause,
      key: parsed.kind === "prose" ? null : parsed.key,
      explanation: explainClause(clause),
    };
  });
}

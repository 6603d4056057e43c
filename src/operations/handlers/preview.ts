import type { z } from "zod";
import { advise, EVERYONE } from "../../advice/index.ts";
import { checkPreconditions, explainClause, parseCondition } from "../../conditions/index.ts";
import type { Environment } from "../../core/records/environment.ts";
import { lessonView } from "../../core/records/lesson-view.ts";
import type { LiveLesson } from "../../core/records/stored-lesson.ts";
import { expireDue, findFault, RELEASED, storedKnowledge } from "../../gate/index.ts";
import type { Handler } from "../catalogue.ts";
import type { clauseSchema } from "../contracts/preview.ts";
import { locate } from "../locate.ts";

export const diagnose: Handler<"diagnose"> = async (context, { query, expected, ...whereabouts }) => {
  const { filter, environment } = await locate(context, whereabouts, "read");
  return findFault(context, { query, expected, filter, environment });
};

export const playbookPreview: Handler<"playbook_preview"> = async (
  context,
  { query, confirm, limit, ...whereabouts },
) => {
  await expireDue(context);
  const place = await locate(context, whereabouts, "read");
  const knowledge = { ...storedKnowledge(context, place, [...RELEASED, "candidate"]), audience: EVERYONE };
  const ask = { about: "query", query, confirm, limit, explain: true } as const;
  const { applicable, blocked, pending, environment } = await advise(knowledge, ask);
  const judged = (lesson: LiveLesson): LiveLesson & { clauses: Clause[] } => ({
    ...lesson,
    clauses: clausesOf(lesson, environment, confirm),
  });
  return {
    applicable: applicable.map(({ lesson, differences }) => {
      const { text, cautions } = lessonView(lesson);
      return { ...judged(lesson), text, cautions, differences };
    }),
    blocked: blocked.slice(0, limit).map(({ lesson }) => judged(lesson)),
    pending: pending.map(judged),
    environment,
  };
};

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

import type { z } from "zod";
import { type Audience, matchLessons, matchQuery, selectLessons } from "../../advice/index.ts";
import { checkPreconditions, explainClause, keysOf, parseCondition } from "../../conditions/index.ts";
import type { Environment } from "../../core/records/environment.ts";
import type { LiveLesson } from "../../core/records/stored-lesson.ts";
import { expireDue, findFault, RELEASED } from "../../gate/index.ts";
import type { Handler } from "../catalogue.ts";
import type { clauseSchema } from "../contracts/preview.ts";
import { locate } from "../locate.ts";

export const diagnose: Handler<"diagnose"> = async (context, { query, expected, ...whereabouts }) => {
  const { filter, environment } = await locate(context, whereabouts, "read");
  return findFault(context, { query, expected, filter, environment });
};

/** A session that no canary holds out and no exploration withholds from. */
const EVERYONE: Audience = { session_id: "", policy: "solo", exploration_share: 0 };

export const playbookPreview: Handler<"playbook_preview"> = async (
  context,
  { query, confirm, limit, ...whereabouts },
) => {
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

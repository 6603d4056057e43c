import { firesOn, matchQuery } from "../../advice/index.ts";
import { checkPreconditions, describeFact, parseCondition } from "../../conditions/index.ts";
import type { Context } from "../../core/context.ts";
import type { Dataset } from "../../core/ports/lesson-records.ts";
import { DEFAULT_LIMIT } from "../../core/records/delivery.ts";
import type { EvaluationCase, Finding } from "../../core/records/lesson.ts";
import type { LessonContent } from "../../core/records/lesson-content.ts";
import type { StoredLesson } from "../../core/records/stored-lesson.ts";
import { RELEASED } from "../rules/release-policy.ts";
import { describeCase, type Judgement } from "./report.ts";

/** Raise its number whenever matching or conditions would judge a frozen case differently. */
const REPLAY_JUDGE = "replay@1";

export function isReplayJudge(name: string | undefined): boolean {
  return name === undefined || name === "replay" || name === REPLAY_JUDGE;
}

/** Replays each case through the matcher and conditions that serve lessons. Strategies are served by conditions alone. */
export function replayJudge(lesson: LessonContent, { cases }: Dataset): Judgement {
  const fires = (each: EvaluationCase): boolean =>
    lesson.strategy
      ? checkPreconditions(lesson.preconditions, each.environment).applies
      : firesOn(lesson, each);
  return { judge: REPLAY_JUDGE, fired: cases.map(fires), whySilent: (each) => blockingClause(lesson, each) };
}

/** Conditions in prose are passed over, since a replay answers them in the lesson's favour. */
function blockingClause(
  { preconditions }: LessonContent,
  { environment }: EvaluationCase,
): string | undefined {
  for (const { condition, reason, actual } of checkPreconditions(preconditions, environment).blocking) {
    const parsed = parseCondition(condition);
    if (parsed.kind === "prose") continue;
    const verb = { unmet: "doesn't hold", excluded: "rules it out", unknown: "can't be settled" }[reason];
    const fact = reason === "unknown" && actual === null ? "not recorded" : describeFact(actual);
    return `the condition \`${condition}\` ${verb} there, where ${parsed.key} was ${fact}`;
  }
  return undefined;
}

/** The released lessons that `lesson` would push out of the answer to one of their own source cases. */
export async function displacements({ store }: Context, lesson: StoredLesson): Promise<Finding[]> {
  // Strategies don't compete for a place: the loop gets all that apply.
  if (lesson.strategy) return [];
  const released = await store.lessons.live(lesson.project_id ?? undefined, RELEASED, { evidenced: true });
  const others = released.filter((other) => other.id !== lesson.id && !other.strategy);
  const findings: Finding[] = [];
  for (const other of others.filter((each) => matchQuery(lesson, each.symptom ?? each.title) > 0)) {
    const rivals = others.filter(
      (each) => each.id !== other.id && [other.project_id, null].includes(each.project_id),
    );
    const stored = await store.lessons.get(other.id, other.version);
    const dataset = stored && (await store.datasets.get(stored.evaluations.recorded.dataset_hash));
    const lost = dataset?.cases.find(
      (each) => each.expect === "fire" && pushesOut(lesson, other, rivals, each),
    );
    if (lost) {
      const message = `It would push ${other.id} out of the answer to a case where that lesson was right.`;
      const isQuotable = (await store.memories.get([lost.memory_id ?? ""])).length > 0 || !lost.memory_id;
      findings.push({ code: "displaces_lesson", message, ...(isQuotable && { quote: describeCase(lost) }) });
    }
  }
  return findings;
}

function pushesOut(
  newcomer: LessonContent,
  holder: LessonContent,
  rivals: readonly LessonContent[],
  evaluationCase: EvaluationCase,
): boolean {
  const { query } = evaluationCase;
  if (query === undefined || !firesOn(holder, evaluationCase)) return false;
  const held = matchQuery(holder, query);
  const outranks = (lesson: LessonContent): boolean =>
    matchQuery(lesson, query) > held && firesOn(lesson, evaluationCase);
  return outranks(newcomer) && rivals.filter(outranks).length === DEFAULT_LIMIT - 1;
}

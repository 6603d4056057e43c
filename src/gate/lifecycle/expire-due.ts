import type { Context } from "../../core/context.ts";
import type { LessonFilter } from "../../core/ports/lesson-records.ts";
import type { Fact } from "../../core/records/fact.ts";
import { isReleased, type StoredLesson } from "../../core/records/stored-lesson.ts";
import { claimOf, drawFacts, loadTimelines, type Timeline } from "../../memory/index.ts";
import { RELEASED } from "../rules/release-policy.ts";
import { atGate } from "./at-gate.ts";
import { withFlag } from "./flags.ts";
import { REVIEW_DAYS, withdraw } from "./transitions.ts";

/** Expires what is past its time or no longer true. There is no daemon, so whatever reads or moves lessons calls this first. */
export async function expireDue(context: Context): Promise<void> {
  await expireOutdatedFacts(context);
  const due: LessonFilter = {
    status: ["candidate", "canary", "active"],
    due_by: context.now().toISOString(),
  };
  if ((await context.store.lessons.count(due)) === 0) return;
  await atGate(context, async (inner) => {
    for (const lesson of await inner.store.lessons.list(due)) {
      const reason =
        lesson.status === "candidate"
          ? `nobody reviewed it in ${REVIEW_DAYS} days`
          : "it reached its time limit";
      await withdraw(inner, lesson, "expired", reason);
    }
  });
}

/** The sequence of the newest fact that the lessons have been held against. */
const CHECKED_UP_TO = "fact_lessons_checked";

/** Expires each released `fact` lesson that a later statement has replaced, or that a person disputes. */
async function expireOutdatedFacts(context: Context): Promise<void> {
  const inUse = { kind: "fact", status: RELEASED } as const;
  if ((await context.store.lessons.count(inUse)) === 0) return;
  const after = (await context.store.state.get<number>(CHECKED_UP_TO)) ?? 0;
  const [newest] = await context.store.memories.list({
    kinds: ["fact"],
    after,
    newest_first: true,
    limit: 1,
  });
  if (!newest) return;

  await atGate(context, async (inner) => {
    for (const lesson of (await inner.store.lessons.list(inUse)).filter(isReleased)) {
      const rival = await rivalOf(inner, lesson);
      if (!rival) continue;
      const flagged = withFlag(lesson, "contradicted", `${rival.source_id} says otherwise.`);
      await withdraw(inner, flagged, "expired", "a later statement says otherwise");
    }
    await inner.store.state.set(CHECKED_UP_TO, newest.sequence);
  });
}

async function rivalOf(context: Context, lesson: StoredLesson): Promise<Fact | undefined> {
  const cited = await context.store.facts.of(lesson.sources.flatMap(({ memory_id }) => memory_id ?? []));
  const own = cited.filter(({ group_key }) => group_key === lesson.key);
  if (own.length > 0 && !own.some(({ contested }) => contested)) return undefined;
  const stated = own.length > 0 ? own : statedBy(context, lesson);
  const timelines = await loadTimelines(context, stated, { including: own.length > 0 ? [] : stated });
  return stated.flatMap((fact) => timelines.flatMap((timeline) => rivalIn(timeline, fact) ?? []))[0];
}

/** A value that was replaced and then stated again stands. An agent's dissent takes nothing from it. */
function rivalIn({ facts, replacedBy, conflicts }: Timeline, claim: Fact): Fact | undefined {
  const keys = ["user_id", "topic", "scope_key", "value_key", "negated"] as const;
  const alike = facts.filter((fact) => keys.every((key) => fact[key] === claim[key]));
  const standing = alike.filter((fact) => !replacedBy.has(fact));
  if (standing.length === 0) return alike.flatMap((fact) => replacedBy.get(fact) ?? []).at(-1);
  return conflicts.find(
    ({ stands, older, newer }) =>
      stands === "undecided" &&
      standing.includes(older) &&
      newer.stated_by === "person" &&
      !replacedBy.has(newer),
  )?.newer;
}

/** What a written lesson states, as the word of the maintainer who released it, on that day. */
function statedBy({ settings }: Context, lesson: StoredLesson): Fact[] {
  const { id, project_id, title, body = title, released_at, proposed_at } = lesson;
  return drawFacts(body, settings).map((fact) => ({
    ...claimOf(fact, settings),
    ...{ memory_id: id, source_id: id, text: body, stated_by: "person", witness: null, sequence: 0 },
    ...{ project_id, user_id: null, agent_id: null, session_id: null },
    observation_date: released_at ?? proposed_at,
    observation_date_assumed: false,
  }));
}

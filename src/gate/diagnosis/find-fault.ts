import { advise, EVERYONE, matchQuery, type Selection } from "../../advice/index.ts";
import { explainClause } from "../../conditions/index.ts";
import type { Context } from "../../core/context.ts";
import { DEFAULT_LIMIT } from "../../core/records/delivery.ts";
import type { OwnerFilter } from "../../core/records/owner.ts";
import type { Verdict } from "../../core/records/reports.ts";
import { isReleased, type StoredLesson } from "../../core/records/stored-lesson.ts";
import { count } from "../../core/wording.ts";
import { type Recalled, recallMemories } from "../../memory/index.ts";
import { usesOf } from "../health/uses-of.ts";
import { nextStep } from "../lessons/next-step.ts";
import { expireDue } from "../lifecycle/expire-due.ts";
import { storedKnowledge } from "../outcomes/offer-lessons.ts";
import { RELEASED } from "../rules/release-policy.ts";
import { type Complaint, mostlySays, saying } from "./verdict.ts";

/** A lesson that plainly should have come explains a miss best, then a memory, and then a lesson that might have. */
export async function findFault(context: Context, complaint: Complaint): Promise<Verdict> {
  const { direct, possible } = await diagnoseLessons(context, complaint);
  if (direct) return direct;
  const stored = await diagnoseMemories(context, complaint);
  const unexplained =
    stored === NEVER_STORED || (stored.layer === "storage" && possible?.layer === "experience");
  return unexplained && possible ? possible : stored;
}

const USUAL_LIMIT = 10;
const DEEP_LIMIT = 200;

/** Whether what was expected is recalled, and if not, whether it was lost, buried, superseded or merged. */
async function diagnoseMemories(context: Context, { query, expected, filter }: Complaint): Promise<Verdict> {
  const says = saying(expected);
  const holdersWithin = async (within: OwnerFilter): Promise<Recalled[]> =>
    (await recallMemories(context, { query: expected, filter: within, limit: DEEP_LIMIT })).filter(
      ({ text }) => says(text),
    );

  const results = await recallMemories(context, { query, filter, limit: DEEP_LIMIT });
  const rank = results.findIndex(({ text, outdated }) => says(text) && !outdated) + 1;
  if (rank > 0 && rank <= USUAL_LIMIT) {
    return {
      layer: "none",
      id: results[rank - 1]?.id,
      reason: `recall returns it, in place ${rank}.`,
      next_step: "Nothing to do.",
    };
  }

  const holders = await holdersWithin(filter);
  const holder = holders.find(({ outdated }) => !outdated) ?? holders[0];
  if (!holder) {
    const maySeeAll = context.actor.role === "maintainer" && !context.actor.projects;
    return maySeeAll && (await holdersWithin({})).length > 0 ? ELSEWHERE : NEVER_STORED;
  }
  if (holder.outdated) return superseded(holder);
  const standIn = await restatement(context, holder, results.slice(0, USUAL_LIMIT));
  return standIn && rank === 0 ? merged(holder, standIn) : notFindable(context, holder, rank);
}

const NEVER_STORED: Verdict = {
  layer: "storage",
  reason: "No memory says it: it was never stored, or it was quarantined, retracted or erased.",
  next_step: "Store it with retain, or import the transcript that holds it.",
};

const ELSEWHERE: Verdict = {
  layer: "storage",
  reason: "It is stored, but under another project, user or session than the one asked about.",
  next_step: "Recall under that owner, or store it for this one too.",
};

function superseded({ id }: Recalled): Verdict {
  return {
    layer: "reflection",
    id,
    reason: `It is stored as ${id}, but a newer statement has superseded it, so it is marked outdated.`,
    next_step:
      "Recall with as_of to see it. If the newer statement is wrong, retract that; fact_history shows both.",
  };
}

function merged({ id }: Recalled, standIn: string): Verdict {
  return {
    layer: "reflection",
    id,
    reason: `It is stored as ${id}, but was merged with statements of the same fact, and ${standIn} is returned for them all.`,
    next_step: "If they are not the same fact, reject or roll back the fact lesson, which undoes the merge.",
  };
}

function notFindable({ embedder }: Context, { id }: Recalled, rank: number): Verdict {
  return {
    layer: "storage",
    id,
    reason: `It is stored as ${id}, but ${rank === 0 ? "this query doesn't find it" : `this query ranks it in place ${rank}`}.`,
    next_step: `Use words that it contains${embedder ? "" : ", set an embedder so that recall goes by meaning too"}, or raise limit.`,
  };
}

/** The id of a result that states the same fact as `holder` does. */
async function restatement(
  { store }: Context,
  holder: Recalled,
  results: readonly Recalled[],
): Promise<string | undefined> {
  const own = await store.facts.of([holder.id]);
  const returned = await store.facts.of(results.map(({ id }) => id));
  return returned.find((fact) => own.some(({ topic, value }) => topic === fact.topic && value === fact.value))
    ?.source_id;
}

/** A lesson whose last so many uses all deviated is being offered where it doesn't work. */
const FAILING_STREAK = 2;

/** What the lessons have to do with a complaint. */
interface LessonVerdicts {
  /** About a lesson that is on the query's subject and says what was expected. */
  direct?: Verdict | undefined;
  /** About one that says it off that subject or in other words, or that came instead and keeps deviating. */
  possible?: Verdict | undefined;
}

/** What became of the lesson that says what was expected, or which wrong one came instead. It records no exposure. */
async function diagnoseLessons(context: Context, complaint: Complaint): Promise<LessonVerdicts> {
  await expireDue(context);
  const { query, expected, filter } = complaint;
  const project_id = filter.project_id ?? null;
  const released = await context.store.lessons.list({ project_id, status: RELEASED });
  const selection = await select(context, complaint);
  const offered = released.filter(({ id, version }) =>
    selection.applicable.some(({ lesson }) => lesson.id === id && lesson.version === version),
  );
  const all = [...offered, ...released, ...(await context.store.lessons.list({ project_id })).reverse()];
  const onSubject = all.filter((lesson) => matchQuery(lesson, query) > 0);

  const about = async (lesson?: StoredLesson): Promise<Verdict | undefined> => {
    if (!lesson) return undefined;
    if (!offered.includes(lesson)) return withheld(context, lesson, selection, complaint);
    const reason = "A lesson that says it is offered for this query here.";
    const wasOffered: Verdict = { layer: "none", id: lesson.id, reason, next_step: "Nothing to do." };
    return (await misapplied(context, [lesson])) ?? wasOffered;
  };
  const says = saying(expected);
  const holds = (lesson: StoredLesson): boolean => lesson.id === expected || says(wordingOf(lesson));
  // A consolidated fact is recalled as a memory, whatever its status at the gate.
  const direct = await about(onSubject.find((lesson) => lesson.kind !== "fact" && holds(lesson)));
  if (direct) return { direct };
  const nearest = all.find(holds) ?? onSubject.find((lesson) => mostlySays(wordingOf(lesson), expected));
  return { possible: (await about(nearest)) ?? (await misapplied(context, offered)) };
}

function wordingOf({ title, symptom, root_cause, steps = [], body }: StoredLesson): string {
  return [title, symptom, root_cause, ...steps, body].join("\n");
}

/** As `playbook_recall` would choose for a session that no canary holds out. */
function select(context: Context, { query, environment, filter }: Complaint): Promise<Selection> {
  const owner = { project_id: filter.project_id ?? null, session_id: filter.session_id ?? null };
  const knowledge = { ...storedKnowledge(context, { owner, environment }), audience: EVERYONE };
  return advise(knowledge, { about: "query", query, limit: DEFAULT_LIMIT });
}

function withheld(
  { policy }: Context,
  lesson: StoredLesson,
  { blocked }: Selection,
  { query }: Complaint,
): Verdict {
  const { id, status } = lesson;
  const verdict = (reason: string, next_step: string): Verdict => ({
    layer: "experience",
    id,
    reason: `Lesson ${id} says it, but ${reason}.`,
    next_step,
  });
  if (!isReleased(lesson))
    return verdict(`its status is ${status}, so it is not offered`, nextStep(lesson, policy));
  if (matchQuery(lesson, query) === 0)
    return verdict(
      "its symptom doesn't match the query",
      `Edit its symptom to fit: hardwon edit ${id} --symptom …`,
    );

  const obstacles = blocked.find((each) => each.lesson.id === id)?.obstacles ?? [];
  if (obstacles.length === 0)
    return verdict("other lessons match the query better", "Raise limit, or make its symptom more exact.");
  if (obstacles[0]?.reason === "withheld")
    return verdict(
      `it deviated ${obstacles[0].actual} times in this session, so it is withheld for the rest of it`,
      `Try another way. If it doesn't belong here, narrow its conditions: hardwon edit ${id}`,
    );
  return verdict(
    `it is blocked: it ${obstacles.map(explainClause).join("; it ")}`,
    obstacles.every(({ reason }) => reason === "unknown")
      ? "Supply what is unknown: give cwd or environment, or confirm for a condition in prose."
      : `If it does hold here, widen its conditions: hardwon edit ${id}`,
  );
}

async function misapplied(context: Context, offered: readonly StoredLesson[]): Promise<Verdict | undefined> {
  for (const lesson of offered) {
    const uses = await usesOf(context, lesson);
    const streak = uses.length - 1 - uses.findLastIndex(({ succeeded }) => succeeded);
    if (streak < FAILING_STREAK) continue;
    return {
      layer: "experience",
      id: lesson.id,
      reason: `Lesson ${lesson.id} is offered here, and seems misapplied: its last ${count(streak, "use")} deviated.`,
      next_step: `Narrow its conditions (hardwon edit ${lesson.id}), or roll it back.`,
    };
  }
  return undefined;
}

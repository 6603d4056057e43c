import type { Context } from "../core/context.ts";
import { digest } from "../core/digest.ts";
import type { FoundFact } from "../core/ports/fact-records.ts";
import type { Fact } from "../core/records/fact.ts";
import type { LessonDraft, Source } from "../core/records/lesson-content.ts";
import { excerpt } from "../core/wording.ts";
import { describeFact } from "../storage/facts/describe-fact.ts";
import { clausesOf } from "../storage/facts/english/clauses.ts";
import { categoryOf } from "../storage/facts/readings/usage.ts";
import { timelinesOf } from "../storage/facts/timeline.ts";
import { PROJECT } from "../storage/facts/topic.ts";
import { SESSIONS_NEEDED, takeInNewFacts } from "./recurring-facts-intake.ts";

const LONGEST_TITLE = 120;

/**
 * A lesson for each current fact that was stated in three or more of a project's sessions, unless its lesson
 * already rests on all of them. A dry run leaves nothing written.
 */
export async function recurringFactDrafts(
  context: Context,
  project_id: string | null,
  { dry_run = false }: { dry_run?: boolean | undefined } = {},
): Promise<LessonDraft[]> {
  if (dry_run)
    return context.store.rehearse((store) => recurringFactDrafts({ ...context, store }, project_id));
  await takeInNewFacts(context, project_id);

  const { facts, lessons } = context.store;
  const drafts: LessonDraft[] = [];
  for (const [key, group] of await standingGroups(context, project_id)) {
    const witnesses = independent(group);
    if (witnesses.length < SESSIONS_NEEDED) continue;
    const unmarked = group.filter((fact) => fact.group_key !== key);
    await facts.setGroup(
      unmarked.map((fact) => fact.memory_id),
      key,
    );
    const cited = new Set((await lessons.byKey(project_id, key))?.sources.map((source) => source.session_id));
    if (witnesses.some(({ session_id }) => !cited.has(session_id ?? "")))
      drafts.push(await draftOf(context, key, witnesses));
  }
  return drafts;
}

/** The statements of each value that is neither outdated nor in dispute, under the key of its lesson. */
async function standingGroups(
  { store, settings }: Context,
  project_id: string | null,
): Promise<Map<string, FoundFact[]>> {
  const stated = await store.facts.recurring(project_id, SESSIONS_NEEDED);
  const timelines = timelinesOf(
    stated,
    await store.facts.linksOf(stated.map((fact) => fact.memory_id)),
    settings,
  );
  const doubted = new Set<Fact>(timelines.flatMap(({ replacedBy }) => [...replacedBy.keys()]));
  const disputes = timelines
    .flatMap(({ conflicts }) => conflicts)
    .filter((it) => it.stands === "undecided" && !doubted.has(it.older) && !doubted.has(it.newer));
  // An agent's dissent is flagged, but takes nothing away from what people said.
  const disputed = new Set(
    disputes
      .flatMap(({ older, newer }) => (newer.stated_by === "person" ? [older, newer] : [newer]))
      .map(keyOf),
  );

  const groups = new Map<string, FoundFact[]>();
  for (const fact of stated) {
    const key = keyOf(fact);
    if (isPrivate(fact)) continue;
    if (doubted.has(fact) || disputed.has(key) || (fact.timing !== null && fact.timing !== "changed"))
      continue;
    const group = groups.get(key);
    if (group) group.push(fact);
    else groups.set(key, [fact]);
  }
  return groups;
}

/**
 * Everyone in a project sees its lessons. So what is stored under a user stays that user's, unless it only names
 * a tool that the project uses.
 */
function isPrivate({ user_id, project_id, entity, value }: Fact): boolean {
  return user_id !== null && !(project_id !== null && entity === PROJECT && categoryOf(value) !== undefined);
}

function keyOf({ user_id, topic, scope_key, value_key, negated }: Fact): string {
  return `fact:${digest([user_id, topic, scope_key, value_key, negated]).slice(0, 32)}`;
}

/** The first statement of each session. Once a person has said it, an agent that says so too is an echo. */
function independent(group: readonly Fact[]): Fact[] {
  const voice = group.some((fact) => fact.stated_by === "person") ? "person" : "model";
  const sessions = new Set<string | null>([null]);
  return group
    .filter((fact) => fact.stated_by === voice)
    .sort((a, b) => a.sequence - b.sequence)
    .filter(({ session_id }) => sessions.size < sessions.add(session_id).size);
}

async function draftOf({ store }: Context, key: string, witnesses: Fact[]): Promise<LessonDraft> {
  const memories = await store.memories.get(witnesses.flatMap((fact) => [fact.source_id, fact.memory_id]));
  const texts = new Map(memories.map(({ id, text }) => [id, text]));
  const sources = witnesses.map(
    ({ session_id, source_id, text }): Source => ({
      session_id: session_id ?? "",
      memory_id: source_id,
      shows: "statement",
      ...(texts.get(source_id)?.includes(text) && { quote: text }),
    }),
  );
  const body = wordingOf(witnesses.slice(0, SESSIONS_NEEDED));
  return {
    key,
    content: { kind: "fact", title: excerpt(body, LONGEST_TITLE), body },
    project_id: witnesses[0]?.project_id ?? null,
    origin: memories.some(({ origin }) => origin === "model") ? "model" : "rule",
    sources,
  };
}

/** Someone's own sentence where one makes sense alone, so not an order and not in the first person. */
function wordingOf(earliest: readonly Fact[]): string {
  const plain = earliest.find(
    ({ text, predicate }) =>
      predicate === "states" || (clausesOf(text)[0]?.subject && !/\b(?:I|[Mm]y)\b/.test(text)),
  );
  return plain?.text ?? earliest.map((fact) => describeFact(fact))[0] ?? "";
}

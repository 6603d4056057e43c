import type { Context } from "../../../core/context.ts";
import { digest } from "../../../core/digest.ts";
import type { FoundFact } from "../../../core/ports/fact-records.ts";
import type { StoredMemory } from "../../../core/ports/memory-records.ts";
import type { Fact, StatedFact } from "../../../core/records/fact.ts";
import type { LessonDraft, Source } from "../../../core/records/lesson-content.ts";
import { excerpt } from "../../../core/wording.ts";
import {
  categoryOf,
  describeFact,
  evidenceIn,
  isReply,
  readMemory,
  recordFacts,
  similarStatements,
  standsAlone,
  timelinesOf,
  type Unread,
} from "../../../memory/index.ts";
import { clausesOf, isSettled, PROJECT, termsOf, VERBS } from "../../../text/index.ts";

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

/** A fact must come up in so many sessions to become a lesson. */
const SESSIONS_NEEDED = 3;

const PAGE = 1000;
const NEIGHBOURS = 20;
const FEWEST_TERMS = 3;

/** A longer message is a brief or a pasted document, which recurs without being a fact. */
const LONGEST_MESSAGE = 400;
const SPEAKER = /\b(?:I|[Mm][ey])\b/;
const SPEAKERS = /\b(?:[Ww]e|[Oo]ur)\b/;
const ORDER =
  /^(?:always|never|do|don't|fix|add|look|find|check|continue|implement|create|show|tell|help|explain|see|thanks?|hi|hey)$/;

/** Records the facts in the project's episodes that were written since the last time. */
async function takeInNewFacts(context: Context, project_id: string | null): Promise<void> {
  const { state, memories } = context.store;
  const mark = `facts_read:${project_id ?? ""}`;
  const owner = { project_id: project_id ?? "", or_no_project: project_id === null };
  let after = (await state.get<number>(mark)) ?? 0;
  for (;;) {
    const episodes = await memories.list({ ...owner, kinds: ["episode"], after, limit: PAGE });
    if (episodes.length === 0) return;
    await takeIn(context, episodes);
    after = episodes.at(-1)?.sequence ?? after;
    await state.set(mark, after);
  }
}

async function takeIn(context: Context, episodes: readonly StoredMemory[]): Promise<void> {
  const spoken = evidenceIn(episodes.filter(isWorthReading));
  const earlier = await context.store.facts.drawnFrom(spoken.map(({ id }) => id));
  const drawn = new Set(earlier.map(({ source_id }) => source_id));
  const readings = spoken.map((source) => ({ source, ...readMemory(source, context.settings) }));

  const entries = readings
    .filter(({ source }) => !drawn.has(source.id))
    .map(({ source, facts }) => ({ source, facts: facts.filter((fact) => mayLast(source, fact)) }));
  await recordFacts(context, entries, { origin: "rule" });

  for (const { source, facts, unread } of readings) {
    if (facts.length === 0 && drawn.has(source.id)) continue;
    for (const sentence of unread) {
      if (isClaim({ source, sentence })) await recordIfRecurring(context, { source, sentence });
    }
  }
}

/**
 * What an assistant says as it works is most of a transcript, and is no evidence. Conversations outside any project
 * need have nothing to do with each other.
 */
function isWorthReading(episode: StoredMemory): boolean {
  const isStray = episode.project_id === null && episode.role !== null;
  return episode.origin !== "tool" && !isReply(episode) && !isStray;
}

/**
 * A transcript doesn't say who "I" is, so of a speaker only a choice among known kinds counts ("I use vim").
 * In a long message only what its writers say of themselves counts.
 */
function mayLast({ text }: StoredMemory, { entity, value, quote = "" }: StatedFact): boolean {
  const personal = /^user\b/.test(entity) || SPEAKER.test(quote);
  if (personal && categoryOf(String(value)) === undefined) return false;
  return text.length <= LONGEST_MESSAGE || personal || SPEAKERS.test(quote);
}

/** Whether a sentence that the rules can't take apart still says, on its own, that something is so. */
function isClaim({ source, sentence }: Unread): boolean {
  if (source.origin !== "person" || source.session_id === null || source.text.length > LONGEST_MESSAGE)
    return false;
  const [first = "", ...rest] = sentence.toLowerCase().split(" ");
  const order =
    ORDER.test(first) ||
    (VERBS.get(first)?.form === "base" && /^(?:the|an?|all|my|our)$/.test(rest[0] ?? ""));
  const content = sentence.toLowerCase().replace(/\b(?:is|are|we|all)\b/g, "");
  return (
    !order &&
    !SPEAKER.test(sentence) &&
    isSettled(sentence) &&
    standsAlone(content.trim(), 30) &&
    termsOf(sentence).length >= FEWEST_TERMS
  );
}

/** Records a sentence that recurs in nearly the same words as one fact, whole. */
async function recordIfRecurring(context: Context, statement: Unread): Promise<void> {
  const alike = (await similarStatements(context, statement, NEIGHBOURS)).filter(
    (it) => it.same && isClaim(it),
  );
  const group = [statement, ...alike].sort((a, b) => a.source.sequence - b.source.sequence);
  const known = await context.store.facts.of(group.map(({ source }) => source.id));
  const joined = known.find(
    (fact) => fact.predicate === "states" && group.some(({ sentence }) => sentence === fact.text),
  );
  if (!joined && new Set(group.map(({ source }) => source.session_id)).size < SESSIONS_NEEDED) return;
  const value = joined?.value ?? group[0]?.sentence ?? "";
  const entries = group.map(({ source, sentence }) => ({
    source,
    facts: [{ entity: PROJECT, predicate: "states", value, quote: sentence, holds: "many" as const }],
  }));
  await recordFacts(context, entries, { origin: "rule" });
}

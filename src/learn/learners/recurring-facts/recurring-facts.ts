import { attemptsOf, isShell } from "../../../calls/index.ts";
import { digest } from "../../../core/digest.ts";
import type { FoundFact } from "../../../core/ports/fact-records.ts";
import type { Fact } from "../../../core/records/fact.ts";
import type { Source } from "../../../core/records/lesson-content.ts";
import { excerpt } from "../../../core/wording.ts";
import { describeFact, timelinesOf } from "../../../memory/index.ts";
import { categoryOf, PROJECT } from "../../../text/index.ts";
import type { Draft, Evidence, Learner } from "../../learner.ts";
import { SESSIONS_NEEDED } from "../../store-facts.ts";

const LONGEST_TITLE = 120;

export const CUSTOMER_TALK =
  "It was said to an agent that serves people, so it may hold for them and not for the project.";

const LISTED = /^[\w.-]{1,60} ?[:=] ?\S{1,60}$/;
const PASTED_LINES = 20;
const NEEDS_ITS_SPEAKER = /\b(?:I|[Mm]y)\b|^(?:[Uu]se|\w+ with) /;

/** A lesson for each current fact that was stated in several of a project's sessions, unless it rests on all of them already. */
export const recurringFacts: Learner = {
  name: "recurring-facts",
  version: "1",
  origin: "rule",

  async *learn(evidence, { projects }) {
    for (const project_id of projects) {
      for (const [key, group] of await standingGroups(evidence, project_id)) {
        const witnesses = independent(group);
        if (witnesses.length < SESSIONS_NEEDED) continue;
        const unmarked = group.filter((fact) => fact.group_key !== key);
        yield { type: "same_facts", key, memory_ids: unmarked.map((fact) => fact.memory_id) };
        const lesson = await evidence.store.lessons.byKey(project_id, key);
        const cited = new Set(lesson?.sources.map((source) => source.session_id));
        if (witnesses.every(({ session_id }) => cited.has(session_id ?? ""))) continue;
        const draft = await draftOf(evidence, key, witnesses);
        if (await isTaskWording(evidence, draft)) continue;
        const doubt = (await isCustomerTalk(evidence, draft)) ? CUSTOMER_TALK : undefined;
        // A whole sentence that customers repeat is their answer to the same question.
        if (doubt && witnesses[0]?.predicate === "states") continue;
        yield { type: "draft", draft: { ...draft, doubt } };
      }
    }
  },
};

/** The statements of each value that is neither outdated nor in dispute, under the key of its lesson. */
async function standingGroups(
  { store, settings }: Evidence,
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

async function draftOf({ store }: Evidence, key: string, witnesses: Fact[]): Promise<Draft> {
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

/**
 * Whether it was said to an agent that serves people through tools of its own, with no shell. What customers tell
 * such an agent is about their own orders, however many say the same.
 */
export async function isCustomerTalk(
  { store }: Pick<Evidence, "store">,
  { sources }: Pick<Draft, "sources">,
): Promise<boolean> {
  let usesTools = false;
  for (const { session_id } of sources) {
    for (const run of await store.runs.bySession(session_id)) {
      const attempts = attemptsOf(await store.runs.steps(run.id));
      if (attempts.some(({ invocation, role }) => isShell(invocation) || role === "edits")) return false;
      usesTools ||= attempts.length > 0;
    }
  }
  return usesTools;
}

/** Someone's own sentence where one makes sense alone, so not an order and not in the first person. */
function wordingOf(earliest: readonly Fact[]): string {
  const plain = earliest.find(
    ({ text, predicate }) => predicate === "states" || !NEEDS_ITS_SPEAKER.test(text),
  );
  return plain?.text ?? earliest.map((fact) => describeFact(fact))[0] ?? "";
}

/**
 * Whether a fact is only the wording of tasks: a trajectory's whole task, or a `name: value` line of output
 * pasted into a long brief. Being set the same task often makes it no fact.
 */
async function isTaskWording({ store }: Evidence, { sources }: Draft): Promise<boolean> {
  const cited = await store.memories.get(sources.flatMap(({ memory_id }) => memory_id ?? []));
  return cited.every(({ id, source, text }) => {
    const quote = sources.find(({ memory_id }) => memory_id === id)?.quote ?? "";
    if (source === "trajectory" && quote === text) return true;
    return LISTED.test(quote.trim()) && text.split("\n", PASTED_LINES).length === PASTED_LINES;
  });
}

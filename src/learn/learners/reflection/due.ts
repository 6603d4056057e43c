import { digest } from "../../../core/digest.ts";
import type { StoredMemory } from "../../../core/ports/memory-records.ts";
import type { Store } from "../../../core/ports/store.ts";
import type { OwnerFilter } from "../../../core/records/owner.ts";
import type { StoredPrecedent } from "../../../core/records/precedent.ts";
import { callText, type RecordedRun } from "../../../core/records/run.ts";
import { distinctTermsOf, estimateTokens, plainName } from "../../../text/index.ts";
import { gistOf, type Pointer } from "./records.ts";

/** Whose records a digest is made of. */
export interface Scope extends Pick<OwnerFilter, "user_id" | "agent_id" | "session_id"> {
  project_id: string | null;
}

/** How far models have read in one scope. It holds digests and numbers, and nobody's words. */
export interface Read {
  /** The sequence number of the last message. */
  messages: number;
  /** For each failure and task, how many sessions had shown it. */
  subjects: Record<string, number>;
}

/** A record that no model has read, and what `Read` gains when one has. */
export interface Due {
  pointer: Pointer;
  read: Partial<Read>;
  /** A guess that takes no reading of the record. */
  tokens: number;
}

const MOST_PRECEDENTS = 20_000;
const MOST_SESSIONS_KEPT = 30;
/** A dead end that cost one session this many calls is worth a look, though it has not come back. */
const STUBBORN = 4;
const MOST_CONTRASTS = 12;
const MOST_RUNS_COMPARED = 500;
const SAME_TASK = 0.7;
const MESSAGES_AT_ONCE = 5000;
const USUAL_TOKENS = { failure: 170, contrast: 450, occasion: 12 };

/** What is due, the densest first: recurring failures, then successes beside failures, then messages in order. */
export async function dueRecords(store: Store, scope: Scope, read: Read): Promise<Due[]> {
  const filter = { ...scope, project_id: scope.project_id ?? "", or_no_project: scope.project_id === null };
  const runs = await store.runs.changedSince(0, filter);
  const inScope = new Set(runs.map(({ id }) => id));
  const precedents = await store.precedents.list({ project_id: scope.project_id }, MOST_PRECEDENTS);
  // A subject is shown again each time that its sessions have doubled.
  const isNews = (due: Due): boolean =>
    Object.entries(due.read.subjects ?? {}).every(([name, now]) => now >= 2 * (read.subjects[name] ?? 0));
  return [
    ...recurringFailures(precedents.filter(({ run_id }) => inScope.has(run_id))).filter(isNews),
    ...(await contrasts(store, runs)).slice(0, MOST_CONTRASTS).filter(isNews),
    ...(await unreadMessages(store, filter, read.messages)),
  ];
}

/** What one user asks for is a rule for that user alone, so it goes only into that user's digests. */
async function unreadMessages(store: Store, filter: OwnerFilter, after: number): Promise<Due[]> {
  const own = filter.user_id === undefined ? store.seenBy(null) : store;
  const said = await own.memories.list({
    ...{ ...filter, kinds: ["episode"], origin: "person" },
    ...{ after, limit: MESSAGES_AT_ONCE },
  });
  return messages(said);
}

function recurringFailures(precedents: readonly StoredPrecedent[]): Due[] {
  const ofFaults = precedents.filter(({ about, withdrawn }) => about !== "test" && !withdrawn);
  return groupBy(ofFaults, ({ key }) => key)
    .map((group) => groupBy(group.toSorted(byClarity), ({ session_id }) => session_id).map(([best]) => best))
    .filter(
      ([first, second]) =>
        second || (first?.ending === "open" && first.failure_memory_ids.length >= STUBBORN),
    )
    .sort((a, b) => b.length - a.length)
    .map((examples) => ({
      pointer: { type: "failure", ids: examples.slice(0, MOST_SESSIONS_KEPT).map(({ id }) => id) },
      read: { subjects: { [nameOf(examples[0]?.key)]: examples.length } },
      tokens: USUAL_TOKENS.failure,
    }));
}

/** A fix comes before a dead end, and a fix of one step before one of several. */
function byClarity(a: StoredPrecedent, b: StoredPrecedent): number {
  const rank = ({ ending, deeds, proof }: StoredPrecedent): number =>
    ending === "fixed" ? Math.abs(deeds.length + Number(proof?.changed ?? 0) - 1) : ending === "open" ? 8 : 9;
  return rank(a) - rank(b);
}

/** For each task that has both, its newest failed run beside a run that succeeded. */
async function contrasts(store: Store, runs: readonly RecordedRun[]): Promise<Due[]> {
  const judged = runs
    .filter(({ outcome, task }) => outcome !== "unknown" && task !== "")
    .slice(-MOST_RUNS_COMPARED)
    .reverse()
    .map((run) => ({ run, terms: new Set(distinctTermsOf(run.task)) }));
  const successes = judged.filter(({ run }) => run.outcome === "succeeded");
  const openings = new Map<string, string>();
  async function openingOf({ id }: RecordedRun): Promise<string> {
    if (!openings.has(id)) openings.set(id, (await store.runs.steps(id)).slice(0, 1).map(callText).join());
    return openings.get(id) ?? "";
  }

  const pairs: { failed: RecordedRun; succeeded: RecordedRun }[] = [];
  for (const { run, terms } of judged.filter((each) => !successes.includes(each))) {
    for (const { run: other, terms: theirs } of successes) {
      const isNamedAlike =
        other.session_id === run.session_id || (run.task_class && other.task_class === run.task_class);
      // Different tasks open with the same few words, so the first calls must agree too.
      const isTwin =
        isNamedAlike ||
        (likeness(terms, theirs) >= SAME_TASK && (await openingOf(run)) === (await openingOf(other)));
      if (!isTwin) continue;
      pairs.push({ failed: run, succeeded: other });
      break;
    }
  }
  return groupBy(pairs, ({ succeeded }) => succeeded.id)
    .sort((a, b) => b.length - a.length)
    .map(([{ failed, succeeded }, ...more]) => ({
      pointer: { type: "contrast", ids: [failed.id, succeeded.id] },
      read: { subjects: { [nameOf(succeeded.task_class ?? succeeded.task)]: more.length + 1 } },
      tokens: USUAL_TOKENS.contrast,
    }));
}

/** The share of all their terms that two texts have in common. */
export function likeness(one: ReadonlySet<string>, other: ReadonlySet<string>): number {
  const shared = [...one].filter((term) => other.has(term)).length;
  return shared === 0 ? 0 : shared / (one.size + other.size - shared);
}

/** The same words come once, where they were first said. The last record marks the repeats as read too. */
function messages(said: readonly StoredMemory[]): Due[] {
  return groupBy(said, ({ text }) => plainName(gistOf(text)))
    .filter(([{ text }]) => distinctTermsOf(gistOf(text)).length > 1)
    .map((group, index, all) => ({
      pointer: { type: "message", ids: group.slice(0, MOST_SESSIONS_KEPT).map(({ id }) => id) },
      read: { messages: (index === all.length - 1 ? said.at(-1) : group[0])?.sequence },
      tokens: USUAL_TOKENS.occasion + estimateTokens(gistOf(group[0].text)),
    }));
}

function nameOf(subject: string | undefined): string {
  return digest(subject ?? "").slice(0, 12);
}

function groupBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): [Item, ...Item[]][] {
  const groups = new Map<string, [Item, ...Item[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return [...groups.values()];
}

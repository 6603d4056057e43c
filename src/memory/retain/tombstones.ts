import type { Context } from "../../core/context.ts";
import type { Tombstone } from "../../core/ports/erasure-records.ts";
import type { StoredMemory } from "../../core/ports/memory-records.ts";
import type { StatedFact } from "../../core/records/fact.ts";
import type { Run, RunEvent } from "../../core/records/run.ts";
import { mergedIds } from "../projects/merged-ids.ts";
import { callFingerprint } from "../runs/call-fingerprint.ts";
import { screenEvent } from "../runs/screen-run.ts";
import type { MemoryDraft } from "./append-memories.ts";

// Digests of these names are stored, so their shapes can never change.
const names = {
  run: (session_id: string, thread = "") => ["run", session_id, thread],
  /** A run with no id of its own is known by its last event, whose key is a digest of all before it. */
  ending: (key: string) => ["ending", key],
  event: (session_id: string, key: string) => ["event", session_id, key],
  fingerprint: (fingerprint = "") => ["fingerprint", fingerprint],
  /** An event of a run that was erased whole, by which a copy of that run is known. */
  trace: (fingerprint = "") => ["trace", fingerprint],
  /** A message of such a run. A hook may have captured it with no fingerprint. */
  said: (session_id: string, text: string) => ["said", session_id, text],
};

/** The source of runs that a caller hands over one by one. To send one again after its erasure is to write anew. */
const TRAJECTORY = "trajectory";

/** What keeps these memories, and the runs that go with them, from being read in again. */
export async function tombstonesOfEvents(
  { store }: Context,
  memoryIds: readonly string[],
  runIds: readonly string[],
): Promise<Tombstone[]> {
  const whole = new Set(runIds);
  const runs = (await store.erasures.runNames(runIds)).filter(({ source }) => source !== TRAJECTORY);
  const events = await store.erasures.eventsOf(memoryIds);
  const ofWholeRuns = events.filter(({ run_id }) => whole.has(run_id));
  const memories = await store.memories.get(ofWholeRuns.map(({ memory_id }) => memory_id));
  return [
    ...ofWholeRuns.flatMap(({ fingerprint }) => (fingerprint ? { name: names.trace(fingerprint) } : [])),
    ...memories.flatMap(({ role, session_id, text }) =>
      role === "tool" || session_id === null ? [] : { name: names.said(session_id, text) },
    ),
    ...runs.flatMap(({ session_id, thread, last_key }) => [
      { name: names.run(session_id, thread) },
      ...(last_key === null ? [] : [{ name: names.ending(last_key) }]),
    ]),
    ...events.flatMap(({ run_id, session_id, key, fingerprint, memory_id }) => [
      ...(whole.has(run_id) ? [] : [{ name: names.event(session_id, key), memory_id }]),
      ...(fingerprint === null ? [] : [{ name: names.fingerprint(fingerprint), memory_id }]),
    ]),
  ];
}

export function tombstonesOfWrites(memories: readonly StoredMemory[]): Tombstone[] {
  return memories.flatMap((memory) => {
    const name = memory.kind === "episode" && writeName(memory);
    return name ? [{ name, memory_id: memory.id }] : [];
  });
}

/** A screened run without what was retracted or erased from it, or undefined if all of it was erased. */
export async function withoutBuried({ store, warn }: Context, run: Run): Promise<Run | undefined> {
  const { session_id, thread, events } = run;
  const endings = run.named_by ? events.map(({ key }) => names.ending(key)) : [];
  if ((await store.erasures.buried([names.run(session_id, thread), ...endings])).includes(true)) {
    warn({ code: "erased", message: "A session that was erased from this store was not recorded again." });
    return undefined;
  }

  const byKey = await store.erasures.buried(events.map(({ key }) => names.event(session_id, key)));
  const replayed = await store.erasures.buried(events.map((each) => names.fingerprint(each.fingerprint)));
  const byCall = await store.erasures.buried(events.map((each) => names.fingerprint(callFingerprint(each))));
  const copied = await copiedFromErased(store, run);
  const gone = new Set(
    events.filter((_, index) => [byKey, replayed, byCall, copied].some((by) => by[index])),
  );
  if (gone.size === 0) return run;
  warn({ code: "retracted", message: "Messages or steps that were retracted or erased are left out." });
  const kept = events.filter((event) => !gone.has(event));
  if (kept.length === 0) return undefined;
  const isTask = (event: RunEvent): boolean =>
    event.type === "message" && screenEvent(event).text === run.task;
  return { ...run, events: kept, task: [...gone].some(isTask) ? "" : run.task };
}

/** For each event, whether a fork took it over from an erased session: it precedes a call of that one, or was said in it. */
async function copiedFromErased({ erasures }: Context["store"], run: Run): Promise<boolean[]> {
  const { events, forked_from = [] } = run;
  const traces = await erasures.buried(events.map((event) => names.trace(callFingerprint(event))));
  const last = traces.lastIndexOf(true);
  const said: boolean[][] = [];
  for (const parent of forked_from) {
    const texts = events.map((event) => (event.type === "message" ? screenEvent(event).text : ""));
    said.push(await erasures.buried(texts.map((text) => names.said(parent, text))));
  }
  return events.map((_, index) => index <= last || said.some((inParent) => inParent[index]));
}

/** A write without the messages that repeat retracted ones, and without the facts that those state. */
export async function withoutReplays(
  { store, warn }: Context,
  drafts: MemoryDraft[],
  facts: StatedFact[],
): Promise<{ drafts: MemoryDraft[]; facts: StatedFact[] }> {
  const known = drafts.filter(writeName);
  const replays = new Set<MemoryDraft>();
  const current = known[0]?.project_id;
  for (const project_id of [current, ...(await mergedIds(store, current))]) {
    const buried = await store.erasures.buried(known.map((draft) => writeName({ ...draft, project_id })));
    for (const draft of known.filter((_, index) => buried[index])) replays.add(draft);
  }
  if (replays.size === 0) return { drafts, facts };
  warn({ code: "retracted", message: "What repeats a retracted write is left out." });
  const said = [...replays].map(({ text }) => text.toLowerCase()).join("\n");
  return {
    drafts: drafts.filter((draft) => !replays.has(draft)),
    facts: facts.filter(({ value }) => !said.includes(String(value).toLowerCase())),
  };
}

/** A write is known by its text and its session, or else its date. With neither, a repeat is a new statement. */
function writeName(memory: MemoryDraft): unknown[] | null {
  const occasion = memory.session_id ?? (memory.observation_date_assumed ? null : memory.observation_date);
  if (!occasion) return null;
  return ["write", memory.project_id ?? null, memory.user_id ?? null, occasion, memory.text];
}

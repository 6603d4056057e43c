import type { Context } from "../../core/context.ts";
import type { Tombstone } from "../../core/ports/erasure-records.ts";
import type { StoredMemory } from "../../core/ports/memory-records.ts";
import type { StatedFact } from "../../core/records/fact.ts";
import type { Run, RunEvent } from "../../core/records/run.ts";
import { screenEvent } from "../runs/screen-run.ts";
import type { MemoryDraft } from "./append-memories.ts";

// Digests of these names are stored, so their shapes can never change.
const names = {
  run: (session_id: string, thread = "") => ["run", session_id, thread],
  /** A run with no id of its own is known by its last event, whose key is a digest of all before it. */
  ending: (key: string) => ["ending", key],
  event: (session_id: string, key: string) => ["event", session_id, key],
  fingerprint: (fingerprint = "") => ["fingerprint", fingerprint],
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
  return [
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
  const gone = new Set(events.filter((_, index) => byKey[index] || replayed[index]));
  if (gone.size === 0) return run;
  warn({ code: "retracted", message: "Messages or steps that were retracted or erased are left out." });
  const kept = events.filter((event) => !gone.has(event));
  if (kept.length === 0) return undefined;
  const isTask = (event: RunEvent): boolean =>
    event.type === "message" && screenEvent(event).text === run.task;
  return { ...run, events: kept, task: [...gone].some(isTask) ? "" : run.task };
}

/** A write without the messages that repeat retracted ones, and without the facts that those state. */
export async function withoutReplays(
  { store, warn }: Context,
  drafts: MemoryDraft[],
  facts: StatedFact[],
): Promise<{ drafts: MemoryDraft[]; facts: StatedFact[] }> {
  const known = drafts.filter(writeName);
  const buried = await store.erasures.buried(known.map(writeName));
  const replays = new Set(known.filter((_, index) => buried[index]));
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

import { type Context, inTransaction } from "../../core/context.ts";
import { HardwonError } from "../../core/errors.ts";
import type { StoredMemory } from "../../core/ports/memory-records.ts";
import { withoutFrames } from "../../screening/index.ts";
import { datesIn } from "../../text/index.ts";
import { drawAndRecordFacts } from "../facts/record-facts.ts";
import { appendMemories } from "./append-memories.ts";

export interface Revision {
  text?: string | undefined;
  metadata?: Record<string, unknown> | undefined;
  observation_date?: string | undefined;
}

type Versions = [StoredMemory, ...StoredMemory[]];

/** A later version's id is the first one's with `.v2`, `.v3` and so on, so a listing needs no look-up to relate them. */
export function originalId(id: string): string {
  return id.replace(/\.v\d+$/, "");
}

/** Every version of the memory that any of them names, oldest first and in any state. */
export async function allVersions({ store }: Context, id: string): Promise<StoredMemory[]> {
  const first = originalId(id);
  const derived = (await store.derivations.derivedFrom([first])).map(({ derived_id }) => derived_id);
  const found = await store.memories.get([first, ...derived.filter((each) => originalId(each) === first)]);
  return found.sort((a, b) => a.sequence - b.sequence);
}

/** As `allVersions`, but a memory that is missing, quarantined or another project's is `not_found`. */
export async function versionsOf(
  context: Context,
  id: string,
  project_id: string | undefined,
): Promise<Versions> {
  const [oldest, ...later] = await allVersions(context, id);
  if (oldest && oldest.state !== "quarantined" && (project_id ?? oldest.project_id) === oldest.project_id)
    return [oldest, ...later];
  throw new HardwonError("not_found", `There is no memory ${id}.`, "Take an id from recall or memory_list.");
}

/** Adds a version that is recalled in place of the last. That one and its facts are kept, and no longer recalled. */
export function revise(
  outer: Context,
  id: string,
  project_id: string | undefined,
  revision: Revision,
): Promise<StoredMemory> {
  return inTransaction(outer, async (context) => {
    await context.store.lock("memories");
    const versions = await versionsOf(context, id, project_id);
    const last = versions.at(-1) ?? versions[0];
    if (last.state !== "visible")
      throw new HardwonError("not_found", `The memory ${id} is ${last.state}.`, "Store it anew.");
    if (last.origin === "tool" || !["episode", "fact"].includes(last.kind)) {
      throw new HardwonError(
        "invalid_input",
        `${id} is not a statement, so it can't be reworded.`,
        "Retract it if it is wrong.",
      );
    }

    await context.store.memories.setState([last.id, ...(await factsDrawnFrom(context, last))], "superseded");
    const { sequence, outdated, project, recorded_at, ...kept } = last;
    const isReworded = revision.text !== undefined;
    // An earlier version may have been erased, so the count of them is no guide.
    const version = Number(/\.v(\d+)$/.exec(last.id)?.[1] ?? 1) + 1;
    const [next] = (await appendMemories(context, [
      {
        ...kept,
        id: `${versions[0].id}.v${version}`,
        kind: "episode",
        origin: isReworded ? "person" : last.origin,
        text: revision.text ?? last.text,
        metadata: await metadataAfter(context, last, revision),
        observation_date: revision.observation_date ?? (isReworded ? undefined : last.observation_date),
        observation_date_assumed:
          revision.observation_date === undefined && (isReworded || last.observation_date_assumed),
        derived_from: [versions[0].id],
      },
    ])) as [StoredMemory];
    await drawAndRecordFacts(context, [next]);
    await context.store.audit.append({
      at: next.recorded_at,
      action: "revised",
      subject_id: versions[0].id,
      payload: { version },
    });
    return next;
  });
}

/** Recall goes by the dates that a text mentions, so they follow the text and not the caller's metadata. */
async function metadataAfter(
  { now }: Context,
  last: StoredMemory,
  { text, metadata = last.metadata, observation_date }: Revision,
): Promise<StoredMemory["metadata"]> {
  const { mentioned_dates: _, ...own } = metadata;
  const saidAt = observation_date ?? (text === undefined ? last.observation_date : now());
  const mentioned_dates = await datesIn(withoutFrames(text ?? last.text), saidAt);
  return mentioned_dates.length > 0 ? { ...own, mentioned_dates } : own;
}

async function factsDrawnFrom({ store }: Context, { id }: StoredMemory): Promise<string[]> {
  const derived = await store.memories.get(
    (await store.derivations.derivedFrom([id])).map(({ derived_id }) => derived_id),
  );
  return derived.filter(({ kind, state }) => kind === "fact" && state === "visible").map((fact) => fact.id);
}

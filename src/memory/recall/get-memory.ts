import type { Context } from "../../core/context.ts";
import { HardwonError } from "../../core/errors.ts";
import type { StoredMemory } from "../../core/ports/memory-records.ts";
import type { OwnerFilter } from "../../core/records/owner.ts";
import { markOutdated } from "../facts/with-currency.ts";

export interface LinkedMemory extends StoredMemory {
  /** Ids of memories, lessons and other records. */
  links: { sources: string[]; derived: string[] };
}

/** Throws `not_found` for a memory that is hidden or that `filter` leaves out, as for one that never was. */
export async function getMemory(context: Context, id: string, filter: OwnerFilter): Promise<LinkedMemory> {
  const { memories, derivations } = context.store;
  const [found] = await memories.get([id]);
  if (!found || !fits(found, filter)) throw notFound(`There is no memory ${id}.`);
  if (found.state !== "visible") throw notFound(`The memory ${id} is ${found.state}.`);

  const sources = (await derivations.sourcesOf([id])).map((link) => link.source_id);
  const derived = (await derivations.derivedFrom([id])).map((link) => link.derived_id);
  const linked = await memories.get([...sources, ...derived]);
  const hidden = new Set(linked.filter((memory) => memory.state !== "visible").map((memory) => memory.id));
  const shown = (ids: string[]): string[] => ids.filter((linkedId) => !hidden.has(linkedId));

  const [memory = found] = await markOutdated(context, [found], filter);
  return { ...memory, links: { sources: shown(sources), derived: shown(derived) } };
}

function fits(memory: StoredMemory, filter: OwnerFilter): boolean {
  const ofNoProject = filter.or_no_project === true && memory.project_id === null;
  return (["project_id", "user_id", "agent_id", "session_id"] as const).every(
    (field) =>
      filter[field] === undefined ||
      filter[field] === memory[field] ||
      (field === "project_id" && ofNoProject),
  );
}

function notFound(message: string): HardwonError {
  return new HardwonError("not_found", message, "Take an id from recall or memory_list.");
}

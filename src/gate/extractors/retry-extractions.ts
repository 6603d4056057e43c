import type { Context } from "../../core/context.ts";
import type { StoredMemory } from "../../core/ports/memory-records.ts";
import type { ModelFailure } from "../../core/ports/model.ts";
import type { OwnerFilter } from "../../core/records/owner.ts";
import { requireModel } from "../../memory/index.ts";
import { runExtraction } from "./run-extraction.ts";

const PAGE = 200;

/** These would meet every other write too, and use up its attempts for nothing. */
const STOPS_ALL: readonly ModelFailure[] = [
  "capped",
  "timed_out",
  "unreachable",
  "unauthorised",
  "unknown_model",
  "busy",
];

export interface Retried {
  done: number;
  failed: number;
  facts: StoredMemory[];
}

/** Works through the queue, oldest first, until it is empty or `limit` model calls have been made. */
export async function retryExtractions(
  context: Context,
  filter: OwnerFilter,
  { limit, force }: { limit: number; force: boolean },
): Promise<Retried> {
  requireModel(context);
  const retried: Retried = { done: 0, failed: 0, facts: [] };
  for await (const id of queue(context, filter)) {
    const { status, facts = [], failure } = (await runExtraction(context, id, { force })) ?? {};
    retried.facts.push(...facts);
    if (status === "done") retried.done++;
    if (status === "failed" && failure) retried.failed++;
    context.progress({ label: "Extracting facts", done: retried.done + retried.failed, total: limit });
    if (retried.done + retried.failed >= limit || (failure && STOPS_ALL.includes(failure))) break;
  }
  return retried;
}

async function* queue({ store }: Context, filter: OwnerFilter): AsyncGenerator<string> {
  let page: string[] = [];
  do {
    page = await store.extractions.unfinished(filter, { after: page.at(-1), limit: PAGE });
    yield* page;
  } while (page.length === PAGE);
}

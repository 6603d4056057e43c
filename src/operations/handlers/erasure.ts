import { acrossUsers, type Context } from "../../core/context.ts";
import type { Warning } from "../../core/errors.ts";
import type { Named, Purge } from "../../core/ports/erasure-records.ts";
import { countsOf, erase, hide, planErasure, pruneOutputs, type Selection } from "../../erasure/index.ts";
import { consolidate } from "../../learn/index.ts";
import { readDate } from "../../text/index.ts";
import type { Handler } from "../catalogue.ts";
import { locate } from "../locate.ts";

const LEFTOVERS: Record<Exclude<Purge, "rewritten">, Warning> = {
  in_use: {
    code: "bytes_remain",
    message:
      "The records are erased, but another process is reading the store, so old pages remain in its files. Repeat this call once that has finished.",
  },
  no_room: {
    code: "bytes_remain",
    message:
      "The records are erased, but the disk has no room to rebuild the store, so old pages remain in its files. Free twice the store's size, and repeat this call.",
  },
  too_large: {
    code: "not_compacted",
    message:
      "The records are erased and overwritten, but fragments may remain in unused parts of this large store. Repeat the call with compact to rebuild it; writers wait meanwhile.",
  },
  server: {
    code: "not_compacted",
    message:
      "The records are erased. PostgreSQL keeps their bytes until VACUUM FULL, and in its log and backups.",
  },
};

export const forget: Handler<"forget"> = async (given, input) => {
  const { dry_run, compact, ...named } = input;
  const context = acrossUsers(given);
  // Selected last, since a write that is still on its way may be its project's first.
  const run = async () => (dry_run ? planErasure : erase)(context, await selectionOf(context, named));
  const [plan, ofQueue] =
    context.copies && !dry_run ? await context.copies.forgetQueued(named, run) : [await run(), []];
  for (const warning of ofQueue) context.warn(warning);
  if (!dry_run) {
    const purge = await context.store.erasures.purge({ force: compact });
    if (purge !== "rewritten") context.warn(LEFTOVERS[purge]);
    for (const warning of (await context.copies?.forget(input)) ?? []) context.warn(warning);
  }
  const records = countsOf(plan);
  const erased = Object.values(records).reduce((sum, each) => sum + each);
  return { erased, dry_run, records, lesson_ids: plan.lessons };
};

export const retract: Handler<"retract"> = async (context, input) => {
  const retraction = await hide(acrossUsers(context), await selectionOf(context, input));
  return { retracted: retraction.memory_ids.length, ...retraction };
};

/** What a call selects. A project that isn't stored gets an id under which nothing is found. */
async function selectionOf(context: Context, input: Named): Promise<Selection> {
  const { id, project, user_id, agent_id, session_id } = input;
  const { filter } = await locate(context, { project }, "read");
  const project_id = project === undefined ? undefined : (filter.project_id ?? "");
  return { id, project_id, user_id, agent_id, session_id };
}

export const prune: Handler<"prune"> = async (context, { before, project, dry_run }) => {
  const { iso } = await readDate("before", before, context.now());
  const { project_id } = await selectionOf(context, { project });
  // What has not been learned from yet is cited by nothing, and may be about to be.
  if (!dry_run) await consolidate({ ...context, model: undefined }, { project_id });
  const pruning = await pruneOutputs(context, { project_id }, { before: iso, dry_run });
  if (!dry_run && pruning.pruned > 0) {
    const purge = await context.store.erasures.purge({ force: true });
    const message =
      "The file could not be rebuilt now, so it keeps its size. New records will take the freed space.";
    if (purge === "in_use" || purge === "no_room") context.warn({ code: "not_compacted", message });
  }
  return { ...pruning, dry_run };
};

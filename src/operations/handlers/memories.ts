import { attributionOf } from "../../advice/index.ts";
import { DAY } from "../../core/clock.ts";
import { HardwonError } from "../../core/errors.ts";
import type { Memory } from "../../core/records/memory.ts";
import {
  embedBacklog,
  embedPending,
  getMemory,
  markOutdated,
  recallMemories,
  revise,
  userStatements,
  versionsOf,
} from "../../memory/index.ts";
import { frame } from "../../screening/index.ts";
import { readDate } from "../../text/index.ts";
import type { Handler } from "../catalogue.ts";
import { locate } from "../locate.ts";

export const memoryEmbed: Handler<"memory_embed"> = async (context, input) => {
  const { embedder, store } = context;
  if (!embedder) {
    throw new HardwonError(
      "invalid_input",
      "No embedder is configured.",
      'Set embedder to "local" or to an endpoint.',
    );
  }
  const { filter } = await locate(context, input, "read");
  if (input.prune && Object.values(filter).some((value) => typeof value === "string")) {
    throw new HardwonError(
      "invalid_input",
      "prune covers the whole store, so it takes no owner.",
      "Leave the owner out.",
    );
  }
  const progress = await embedBacklog(context, embedder, filter);
  const pruned =
    input.prune && progress.pending === 0 ? await store.search.dropOtherVectors(embedder.name) : 0;
  return { model: embedder.name, ...progress, pruned };
};

export const memoryGet: Handler<"memory_get"> = async (context, input) => {
  const { filter } = await locate(context, input, "read");
  return withAge(await getMemory(context, input.id, filter), context.now());
};

export const memoryList: Handler<"memory_list"> = async (
  context,
  { limit, cursor, kinds, metadata, ...whereabouts },
) => {
  const { filter } = await locate(context, whereabouts, "read");
  const before = cursor === undefined ? undefined : Number(cursor);
  const { memories } = context.store;
  const among = { ...filter, kinds, before };
  const found = metadata
    ? await memories.at((await memories.withMetadata(among, metadata)).slice(0, limit + 1))
    : await memories.list({ ...among, newest_first: true, limit: limit + 1 });
  const page = await markOutdated(context, found.slice(0, limit), filter);
  return {
    memories: page.map((memory) => withAge(memory, context.now())),
    next_cursor: found.length > limit ? String(page.at(-1)?.sequence) : null,
  };
};

export const recall: Handler<"recall"> = async (context, input) => {
  const now = context.now();
  // A day or a month is meant with all of it.
  const as_of = input.as_of && (await readDate("as_of", input.as_of, now)).end;
  const known_at = input.known_at && (await readDate("known_at", input.known_at, now)).end;
  const { filter } = await locate(context, input, "read");
  const results = await recallMemories(context, { ...input, filter, as_of, known_at, as_typed: true });
  return { results: results.map((result) => withAge(result, now)) };
};

export const userProfile: Handler<"user_profile"> = async (context, { max_tokens, ...whereabouts }) => {
  const { filter } = await locate(context, whereabouts, "read");
  const statements = await userStatements(context, {
    filter: { ...filter, user_id: whereabouts.user_id },
    max_tokens,
  });
  return {
    text: statements.map((statement) => frame(attributionOf(statement), statement.text)).join("\n"),
    facts: statements.map(({ memory, facts, ...statement }) => statement),
  };
};

export const memoryRevise: Handler<"memory_revise"> = async (
  context,
  { id, project, text, metadata, observation_date },
) => {
  const date =
    observation_date === undefined
      ? undefined
      : await readDate("observation_date", observation_date, context.now());
  const { filter } = await locate(context, { project }, "read");
  const revised = await revise(context, id, filter.project_id, {
    text,
    metadata,
    observation_date: date?.iso,
  });
  await embedPending(context, [revised]);
  return revised;
};

export const memoryVersions: Handler<"memory_versions"> = async (context, { id, project }) => {
  const { filter } = await locate(context, { project }, "read");
  const stored = await versionsOf(context, id, filter.project_id);
  const last = stored.at(-1) ?? stored[0];
  const stands = last.state === "visible";
  const versions = stored.map((version) => ({
    ...version,
    outdated: version !== last,
    ...((!stands || version.state === "retracted") && { text: "", metadata: {} }),
  }));
  if (stands) return { versions, retracted_at: null };

  const events = await context.store.audit.list({ subject_id: stored[0].id });
  return {
    versions,
    retracted_at: events.findLast(({ action }) => action === "retracted")?.at ?? last.recorded_at,
  };
};

/** Adds the whole days since it was observed, which are negative for a date still to come. */
function withAge<T extends Memory>(memory: T, now: Date): T & { age_days: number } {
  return {
    age_days: Math.trunc((now.getTime() - Date.parse(memory.observation_date)) / DAY) || 0,
    ...memory,
  };
}

import type { z } from "zod";
import type { Context } from "../../core/context.ts";
import type { SessionActivity } from "../../core/ports/run-records.ts";
import { excerpt } from "../../core/wording.ts";
import { decideOn } from "../../gate/index.ts";
import {
  closeByHand,
  embedPending,
  findSession,
  findVersion,
  presentVersion,
  restoreVersion,
  reviewOpenItems,
  standingNotes,
  summarizeSession,
} from "../../memory/index.ts";
import type { Handler } from "../catalogue.ts";
import type { sessionSchema } from "../contracts/summaries.ts";
import { locate } from "../locate.ts";

export const openItemClose: Handler<"open_item_close"> = async (context, { id, reason, ...owner }) => {
  const { filter } = await locate(context, owner, "read");
  // An item is often closed from a later session than its own.
  const { result } = await decideOn(context, { targets: [{ subject: "item", id }] }, (inner) =>
    closeByHand(inner, id, { ...filter, session_id: undefined }, reason ?? null),
  );
  return result;
};

export const openItemList: Handler<"open_item_list"> = async (
  context,
  { limit, cursor, status, ...owner },
) => {
  const { filter } = await locate(context, owner, "read");
  await reviewOpenItems(context, filter);
  const found = await context.store.summaries.openItems({
    ...filter,
    status: status === "all" ? undefined : status,
    before: cursor === undefined ? undefined : Number(cursor),
    limit: limit + 1,
  });
  const items = found.slice(0, limit);
  return { items, next_cursor: found.length > limit ? String(items.at(-1)?.sequence) : null };
};

const LONGEST_OPENING = 200;

export const sessionList: Handler<"session_list"> = async (context, { limit, cursor, ...owner }) => {
  const { filter } = await locate(context, owner, "read");
  const before = cursor === undefined ? undefined : Number(cursor);
  const found = await context.store.summaries.sessions({ ...filter, before, limit: limit + 1 });
  const page = found.slice(0, limit);
  const sessions = [];
  for (const session of page)
    sessions.push({ ...(await withSummary(context, session)), opening: await openingOf(context, session) });
  return { sessions, next_cursor: found.length > limit ? String(page.at(-1)?.last_sequence) : null };
};

async function openingOf({ store }: Context, session: SessionActivity): Promise<string> {
  const task = (await store.runs.bySession(session.session_id)).find(
    ({ project_id, user_id }) => project_id === session.project_id && user_id === session.user_id,
  )?.task;
  const text = task || (await store.memories.at([session.first_sequence]))[0]?.text;
  // "Implement the following plan:" says nothing without the line that it leads to.
  const [first = "", second = ""] = (text ?? "").trimStart().split(/\r?\n[\s#]*/, 2);
  return excerpt(first.endsWith(":") ? `${first} ${second}` : first, LONGEST_OPENING);
}

async function withSummary(
  context: Context,
  session: SessionActivity,
): Promise<Omit<z.input<typeof sessionSchema>, "opening">> {
  const { summaries } = context.store;
  const stored = await summaries.get(session);
  if (!stored) return { ...session, goal: null, open_items: 0, summary_version: null, summary_state: "none" };
  const { notes, needs_rebuild } = await standingNotes(context, stored);
  const open = await summaries.openItems({ ids: stored.open_item_ids, status: "open" });
  const freshness = stored.bookmark.sequence < session.last_sequence ? "behind" : "current";
  return {
    ...session,
    goal: notes.find(({ factor }) => factor === "goal")?.text ?? null,
    open_items: open.length,
    summary_version: stored.version,
    summary_state: needs_rebuild ? "needs_rebuild" : freshness,
  };
}

export const sessionSummarize: Handler<"session_summarize"> = async (context, input) => {
  const { filter } = await locate(context, input, "read");
  return summarizeSession(context, await findSession(context, input.session_id, filter), input.rebuild);
};

export const summaryGet: Handler<"summary_get"> = async (context, input) => {
  const { filter } = await locate(context, input, "read");
  const session = await findSession(context, input.session_id, filter);
  const stored = await findVersion(context, session, input.version);
  const versions = await context.store.summaries.versions(session);
  const isNewest = stored.version === versions.at(-1)?.version;
  const [latest] = await context.store.memories.list({
    ...session.filter,
    kinds: ["episode"],
    after: stored.bookmark.sequence,
    limit: 1,
  });
  return {
    ...(await presentVersion(context, session, stored, isNewest)),
    versions,
    behind: latest !== undefined,
  };
};

export const summaryRestore: Handler<"summary_restore"> = async (context, input) => {
  const { filter } = await locate(context, input, "read");
  const session = await findSession(context, input.session_id, filter);
  const restored = await restoreVersion(context, session, input.version);
  await embedPending(context, await context.store.memories.get([restored.memory_id]));
  return presentVersion(context, session, restored, true);
};

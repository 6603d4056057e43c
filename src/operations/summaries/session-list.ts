import { z } from "zod";
import type { Context } from "../../core/context.ts";
import type { SessionActivity } from "../../core/ports/summary-records.ts";
import { ownerSchema } from "../../core/records/owner.ts";
import { count, excerpt } from "../../core/wording.ts";
import { standingNotes } from "../../memory/index.ts";
import { frame } from "../../screening/index.ts";
import { ownerFields } from "../fields.ts";
import { locate } from "../locate.ts";
import { defineOperation } from "../operation.ts";
import { moreLine, nextCursor, pageFields } from "./paging.ts";

const LONGEST_GOAL = 80;
const LONGEST_OPENING = 200;

const sessionSchema = ownerSchema.omit({ agent_id: true }).extend({
  session_id: z.string(),
  memories: z.int(),
  started_at: z.string(),
  ended_at: z.string(),
  opening: z.string().describe("The first line of its task, or else of its first message"),
  goal: z.string().nullable(),
  open_items: z.int(),
  summary_version: z.int().nullable(),
  summary_state: z.enum(["none", "current", "behind", "needs_rebuild"]),
});

export const sessionList = defineOperation({
  name: "session_list",
  summary: "List sessions a page at a time, the last written to first, with the state of their summaries.",
  role: "reader",
  input: z.strictObject({ ...ownerFields, ...pageFields }),
  output: z.object({ sessions: z.array(sessionSchema), next_cursor: nextCursor }),
  command: { words: "sessions" },

  async handle(context, { limit, cursor, ...owner }) {
    const { filter } = await locate(context, owner, "read");
    const before = cursor === undefined ? undefined : Number(cursor);
    const found = await context.store.summaries.sessions({ ...filter, before, limit: limit + 1 });
    const page = found.slice(0, limit);
    const sessions = [];
    for (const session of page)
      sessions.push({ ...(await withSummary(context, session)), opening: await openingOf(context, session) });
    return { sessions, next_cursor: found.length > limit ? String(page.at(-1)?.last_sequence) : null };
  },

  render({ sessions, next_cursor }) {
    if (sessions.length === 0) return "No sessions.";
    const lines = sessions.map(({ session_id, ended_at, memories, open_items, goal, summary_state }) =>
      [session_id, ended_at.slice(0, 10), count(memories, "memory", "memories")]
        .concat(summary_state === "none" ? "not summarised" : `${open_items} open`)
        .concat(goal === null ? [] : excerpt(goal, LONGEST_GOAL))
        .join("  "),
    );
    return [frame("recorded sessions", lines.join("\n")), ...moreLine(next_cursor)].join("\n");
  },
});

async function openingOf({ store }: Context, session: SessionActivity): Promise<string> {
  const task = (await store.runs.bySession(session.session_id)).find(
    ({ project_id, user_id }) => project_id === session.project_id && user_id === session.user_id,
  )?.task;
  const text = task || (await store.memories.at([session.first_sequence]))[0]?.text;
  return excerpt(text?.trimStart().split("\n", 1)[0] ?? "", LONGEST_OPENING);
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

import { z } from "zod";
import { openItemSchema } from "../../core/records/summary.ts";
import { reviewOpenItems } from "../../memory/index.ts";
import { frame } from "../../screening/index.ts";
import { ownerFields } from "../fields.ts";
import { locate } from "../locate.ts";
import { defineOperation } from "../operation.ts";
import { moreLine, nextCursor, pageFields } from "./paging.ts";

export const openItemList = defineOperation({
  name: "open_item_list",
  summary: "List what summarised sessions left unfinished, newest first.",
  role: "reader",
  input: z.strictObject({
    ...ownerFields,
    ...pageFields,
    status: z.enum(["open", "closed", "all"]).default("open"),
  }),
  output: z.object({ items: z.array(openItemSchema), next_cursor: nextCursor }),
  command: { words: "items list" },

  async handle(context, { limit, cursor, status, ...owner }) {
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
  },

  render({ items, next_cursor }) {
    if (items.length === 0) return "No items in the sessions that have been summarised.";
    const lines = items.map(
      ({ id, text, status, observation_date }) =>
        `- ${text} (${id}, ${status}, ${observation_date.slice(0, 10)})`,
    );
    return [frame("unreviewed items from earlier sessions", lines.join("\n")), ...moreLine(next_cursor)].join(
      "\n",
    );
  },
});

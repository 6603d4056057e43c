import { z } from "zod";
import { openItemSchema } from "../../core/records/summary.ts";
import { closeByHand } from "../../memory/index.ts";
import { identifier, ownerFields } from "../fields.ts";
import { locate } from "../locate.ts";
import { defineOperation } from "../operation.ts";

export const openItemClose = defineOperation({
  name: "open_item_close",
  summary: "Close an open item for good.",
  role: "agent",
  input: z.strictObject({ id: identifier, reason: z.string().max(2000).optional(), ...ownerFields }),
  output: openItemSchema,
  command: { words: "items close", positional: ["id"] },

  async handle(context, { id, reason, ...owner }) {
    const { filter } = await locate(context, owner, "read");
    // An item is often closed from a later session than its own.
    return closeByHand(context, id, { ...filter, session_id: undefined }, reason ?? null);
  },

  render: ({ id }) => `Closed ${id}.`,
});

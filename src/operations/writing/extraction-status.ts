import { z } from "zod";
import { count } from "../../core/wording.ts";
import { countByStatus, spendingDay } from "../../memory/index.ts";
import { ownerFields } from "../fields.ts";
import { locate } from "../locate.ts";
import { defineOperation } from "../operation.ts";

export const extractionStatus = defineOperation({
  name: "extraction_status",
  summary: "Count the writes whose extraction is queued or failed, and the model's tokens spent today.",
  role: "reader",
  input: z.strictObject(ownerFields),
  output: z.object({
    model: z.string().nullable(),
    pending: z.number(),
    failed: z.number(),
    done: z.number(),
    reasons: z.array(z.object({ status: z.string(), reason: z.string(), count: z.number() })),
    spend: z
      .object({ day: z.string(), tokens: z.number(), calls: z.number(), cap: z.number().nullable() })
      .describe("Of the whole store, today in UTC"),
  }),
  command: { words: "extraction status" },
  storeWide: () => true,

  async handle(context, input) {
    const { store, model } = context;
    const tally = await store.extractions.tally((await locate(context, input, "read")).filter);
    const day = spendingDay(context);
    return {
      model: model?.name ?? null,
      ...countByStatus(tally),
      reasons: tally.flatMap(({ status, reason, count }) => (reason ? { status, reason, count } : [])),
      spend: { day, ...(await store.extractions.spend(day)), cap: model?.daily_token_cap ?? null },
    };
  },

  render: ({ model, pending, failed, done, reasons, spend }) =>
    [
      model ? `Model: ${model}` : "No model is configured, so only rules draw facts.",
      `Extractions: ${done} done, ${pending} queued, ${failed} failed`,
      ...reasons.map(({ status, reason, count }) => `  ${count} ${status}: ${reason}`),
      `Today: ${count(spend.tokens, "token")} in ${count(spend.calls, "call")}${spend.cap === null ? ", with no cap" : `, of a cap of ${count(spend.cap, "token")}`}`,
    ].join("\n"),
});

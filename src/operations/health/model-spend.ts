import { z } from "zod";
import { DAY } from "../../core/clock.ts";
import { count } from "../../core/wording.ts";
import { spendingDay } from "../../memory/index.ts";
import { defineOperation } from "../operation.ts";

export const modelSpend = defineOperation({
  name: "model_spend",
  summary: "Count the model's tokens and calls on each of the last days, for the whole store.",
  role: "reader",
  input: z.strictObject({ days: z.int().min(1).max(366).default(30) }),
  output: z.object({
    model: z.string().nullable(),
    cap: z.number().nullable().describe("Tokens a day"),
    days: z
      .array(z.object({ day: z.string(), tokens: z.number(), calls: z.number() }))
      .describe("In UTC, oldest first"),
  }),
  command: { words: "spend" },

  async handle(context, input) {
    const { store, model, now } = context;
    const today = now().getTime();
    const days = [];
    for (let ago = input.days - 1; ago >= 0; ago--) {
      const day = spendingDay({ ...context, now: () => new Date(today - ago * DAY) });
      days.push({ day, ...(await store.extractions.spend(day)) });
    }
    return { model: model?.name ?? null, cap: model?.daily_token_cap ?? null, days };
  },

  render: ({ days }) =>
    days
      .filter(({ calls }) => calls > 0)
      .map(({ day, tokens, calls }) => `${day}  ${count(tokens, "token")} in ${count(calls, "call")}`)
      .join("\n") || `No model was called in ${count(days.length, "day")}.`,
});

import { z } from "zod";
import { findFault, verdictSchema } from "../../gate/index.ts";
import { frame } from "../../screening/index.ts";
import { ownerFields, placeFields, wording } from "../fields.ts";
import { locate } from "../locate.ts";
import { defineOperation } from "../operation.ts";

export const diagnose = defineOperation({
  name: "diagnose",
  summary: "Say which layer is at fault when something that should have come back did not, and what to do.",
  role: "reader",
  input: z.strictObject({
    query: wording,
    expected: wording.describe("Text that should have come back"),
    ...ownerFields,
    ...placeFields,
  }),
  output: verdictSchema,
  command: { words: "diagnose", positional: ["query", "expected"] },

  async handle(context, { query, expected, ...whereabouts }) {
    const { filter, environment } = await locate(context, whereabouts, "read");
    return findFault(context, { query, expected, filter, environment });
  },

  render: ({ layer, reason, next_step }) =>
    `${layer === "none" ? "No layer failed." : `The ${layer} layer failed.`}\n${frame("diagnosis", reason)}\n${next_step}`,
});

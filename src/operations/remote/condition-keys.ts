import { z } from "zod";
import { keysOf } from "../../conditions/index.ts";
import { projectFields } from "../fields.ts";
import { locate } from "../locate.ts";
import { defineOperation } from "../operation.ts";

export const conditionKeys = defineOperation({
  name: "condition_keys",
  summary:
    "List the environment keys that a project's released lessons depend on, so that a client can look them up.",
  role: "reader",
  input: z.strictObject(projectFields),
  output: z.object({ keys: z.array(z.string()) }),

  async handle(context, input) {
    const { project } = await locate(context, input, "read");
    const lessons = await context.store.lessons.live(project?.id ?? null, ["canary", "active"]);
    const keys = lessons.flatMap(({ preconditions }) => (preconditions ? keysOf(preconditions) : []));
    return { keys: [...new Set(keys)].sort() };
  },

  render: ({ keys }) => keys.join("\n") || "No released lesson depends on the environment.",
});

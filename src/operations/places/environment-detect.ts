import { z } from "zod";
import { describeFact, PROJECT_ALIASES } from "../../conditions/index.ts";
import { HardwonError } from "../../core/errors.ts";
import { environmentSchema } from "../../core/records/environment.ts";
import { identifier, placeFields } from "../fields.ts";
import { locate } from "../locate.ts";
import { defineOperation } from "../operation.ts";

export const environmentDetect = defineOperation({
  name: "environment_detect",
  summary: "Show a folder's project and the facts that lessons' conditions are checked against there.",
  role: "reader",
  input: z.strictObject({
    ...placeFields,
    keys: z.array(identifier).max(200).optional().describe("More tool.NAME and file.PATH keys to look up"),
  }),
  output: z.object({ project: z.string().nullable(), environment: environmentSchema }),
  command: { words: "env", positional: ["cwd"] },

  async handle(context, input) {
    if (input.cwd === undefined && input.project === undefined) {
      throw new HardwonError(
        "invalid_input",
        "Invalid input for environment_detect: cwd: required.",
        "Give a folder as cwd, or a project to see its last known facts.",
      );
    }
    const place = await locate(context, input, "read");
    const { [PROJECT_ALIASES]: _aliases, ...environment } = await place.environment(input.keys);
    return { project: place.project?.name ?? null, environment };
  },

  render({ environment }) {
    const lines = Object.entries(environment).map(([key, fact]) =>
      key.endsWith(".*") ? `every other ${key} key is absent` : `${key}: ${describeFact(fact)}`,
    );
    return [...lines.sort(), "Any other key is unknown."].join("\n");
  },
});

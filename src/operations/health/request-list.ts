import { z } from "zod";
import { environmentSchema } from "../../core/records/environment.ts";
import { excerpt } from "../../core/wording.ts";
import { frame } from "../../screening/index.ts";
import { projectFields } from "../fields.ts";
import { locate } from "../locate.ts";
import { defineOperation } from "../operation.ts";

const LONGEST_SHOWN = 100;

export const requestList = defineOperation({
  name: "request_list",
  summary: "List the latest requests for lessons, newest first, each with the environment that it came from.",
  role: "reader",
  input: z.strictObject({ limit: z.int().min(1).max(200).default(20), ...projectFields }),
  output: z.object({
    requests: z.array(z.object({ at: z.string(), query: z.string(), environment: environmentSchema })),
  }),

  async handle(context, { limit, ...whereabouts }) {
    const project_id = (await locate(context, whereabouts, "read")).project?.id;
    return { requests: (await context.store.exposures.problems({ project_id, limit })).toReversed() };
  },

  render({ requests }) {
    const lines = requests.map(({ at, query }) => `${at}  ${excerpt(query, LONGEST_SHOWN)}`);
    return lines.length === 0 ? "Nobody has asked for a lesson yet." : frame("requests", lines.join("\n"));
  },
});

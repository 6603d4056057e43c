import { z } from "zod";
import { memorySchema } from "../../core/records/memory.ts";
import { embedPending, revise } from "../../memory/index.ts";
import { readDate } from "../../text/index.ts";
import { identifier, projectFields, wording } from "../fields.ts";
import { locate } from "../locate.ts";
import { defineOperation } from "../operation.ts";

export const memoryRevise = defineOperation({
  name: "memory_revise",
  summary: "Correct a memory by adding a version that is recalled in its place. Earlier versions are kept.",
  role: "maintainer",
  input: z
    .strictObject({
      id: identifier,
      text: wording.optional(),
      metadata: z.record(z.string(), z.unknown()).optional(),
      observation_date: wording.optional(),
      project: projectFields.project,
    })
    .refine(
      ({ text, metadata, observation_date }) => (text ?? metadata ?? observation_date) !== undefined,
      "give text, metadata or observation_date",
    ),
  output: memorySchema,
  command: { words: "revise", positional: ["id", "text"] },

  async handle(context, { id, project, text, metadata, observation_date }) {
    const date =
      observation_date === undefined
        ? undefined
        : await readDate("observation_date", observation_date, context.now());
    const { filter } = await locate(context, { project }, "read");
    const revised = await revise(context, id, filter.project_id, {
      text,
      metadata,
      observation_date: date?.iso,
    });
    await embedPending(context, [revised]);
    return revised;
  },

  render: ({ id }) => `Revised. The new version is ${id}.`,
});

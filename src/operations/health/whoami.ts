import { z } from "zod";
import { POLICIES, ROLES } from "../../core/actor.ts";
import { projectFields } from "../fields.ts";
import { defineOperation } from "../operation.ts";

export const whoami = defineOperation({
  name: "whoami",
  summary: "Say who the caller is, what it may do, and which policy holds.",
  role: "reader",
  input: z.strictObject({
    project: projectFields.project.describe("Needed only by a token that is limited to several"),
  }),
  output: z.object({
    name: z.string(),
    role: z.enum(ROLES),
    policy: z.enum(POLICIES),
    projects: z.array(z.string()).nullable().describe("The only ones that it may see. null for all"),
    local: z.boolean().describe("Whether calls may name folders on this computer"),
  }),
  command: { words: "whoami" },

  handle: async ({ actor: { name, role, projects }, policy, machine }) => ({
    name,
    role,
    policy,
    projects: projects ? [...projects] : null,
    local: machine !== undefined,
  }),

  render: ({ name, role, policy, projects }) =>
    `${name} has the ${role} role in ${projects?.join(", ") ?? "every project"}, under the ${policy} policy.`,
});

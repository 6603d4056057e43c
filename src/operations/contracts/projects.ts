import { z } from "zod";
import { describeFact, preconditionsInputSchema } from "../../conditions/index.ts";
import { environmentSchema } from "../../core/records/environment.ts";
import { identifier, placeFields, projectFields } from "../fields.ts";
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

  render({ environment }) {
    const lines = Object.entries(environment).map(([key, fact]) =>
      key.endsWith(".*") ? `every other ${key} key is absent` : `${key}: ${describeFact(fact)}`,
    );
    return [...lines.sort(), "Any other key is unknown."].join("\n");
  },
});

export const projectList = defineOperation({
  name: "project_list",
  summary: "List the projects in the store, with the other names that reach each one.",
  role: "reader",
  input: z.strictObject({}),
  output: z.object({
    projects: z.array(z.object({ id: z.string(), name: z.string(), aliases: z.array(z.string()) })),
  }),
  command: { words: "projects" },

  render({ projects }) {
    if (projects.length === 0) return "No projects yet.";
    return projects
      .flatMap(({ name, aliases }) => [name, ...aliases.map((alias) => `  also ${alias}`)])
      .join("\n");
  },
});

export const projectMerge = defineOperation({
  name: "project_merge",
  summary:
    "Join two projects that are really one. It can't be undone, and only previews unless dry_run is false.",
  role: "maintainer",
  input: z.strictObject({
    from: identifier.describe("The name or id of the project that goes. Its names then lead to the other"),
    into: identifier.describe("The name or id of the project that stays"),
    dry_run: z.boolean().default(true),
  }),
  output: z.object({
    from: z.string(),
    into: z.string(),
    dry_run: z.boolean(),
    memories: z.number(),
    runs: z.number(),
    lessons: z.number(),
    duplicate_lessons: z
      .number()
      .describe("How many lessons both had learned. One of each pair is superseded"),
  }),
  command: { words: "projects merge", positional: ["from", "into"] },

  render({ from, into, dry_run, memories, runs, lessons, duplicate_lessons }) {
    return [
      `${dry_run ? "Would merge" : "Merged"} ${from} into ${into}.`,
      `Memories: ${memories}. Runs: ${runs}. Lessons: ${lessons}. Learned in both: ${duplicate_lessons}.`,
      ...(dry_run
        ? ["Nothing has changed. To merge them, repeat this with --no-dry-run (dry_run: false)."]
        : []),
    ].join("\n");
  },
});

export const conditionCheck = defineOperation({
  name: "condition_check",
  summary:
    "Say what is wrong with conditions as they are being written, and which keys and values are known.",
  role: "reader",
  audience: "internal",
  input: z.strictObject({ preconditions: preconditionsInputSchema, project: projectFields.project }),
  output: z.object({
    remarks: z.array(
      z.object({
        field: z.enum(["must", "must_not", "typical_env"]),
        blocks: z.boolean(),
        message: z.string(),
      }),
    ),
    known: z
      .record(z.string(), z.array(z.string()))
      .describe("Each key with its values, the project's own first"),
  }),

  render: ({ remarks }) => remarks.map(({ message }) => message).join("\n") || "Nothing is wrong with them.",
});

export const conditionKeys = defineOperation({
  name: "condition_keys",
  summary:
    "List the environment keys that a project's released lessons depend on, so that a client can look them up.",
  role: "reader",
  audience: "internal",
  input: z.strictObject(projectFields),
  output: z.object({ keys: z.array(z.string()) }),

  render: ({ keys }) => keys.join("\n") || "No released lesson depends on the environment.",
});

import { z } from "zod";
import { otherNames } from "../../conditions/index.ts";
import { defineOperation } from "../operation.ts";

export const projectList = defineOperation({
  name: "project_list",
  summary: "List the projects in the store, with the other names that reach each one.",
  role: "reader",
  input: z.strictObject({}),
  output: z.object({
    projects: z.array(z.object({ id: z.string(), name: z.string(), aliases: z.array(z.string()) })),
  }),
  command: { words: "projects" },

  async handle({ store }) {
    const projects = await store.projects.list();
    return { projects: projects.map((project) => ({ ...project, aliases: otherNames(project) })) };
  },

  render({ projects }) {
    if (projects.length === 0) return "No projects yet.";
    return projects
      .flatMap(({ name, aliases }) => [name, ...aliases.map((alias) => `  also ${alias}`)])
      .join("\n");
  },
});

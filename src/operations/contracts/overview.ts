import { z } from "zod";
import { type Overview, overviewSchema, type Trouble } from "../../core/records/overview.ts";
import { ANSWER_NAMES, costOf, projectTitle, troubleName } from "../../core/records/overview-wording.ts";
import { count } from "../../core/wording.ts";
import { frame } from "../../screening/index.ts";
import { projectFields } from "../fields.ts";
import { defineOperation } from "../operation.ts";

export const projectOverview = defineOperation({
  name: "project_overview",
  summary:
    "Count what keeps going wrong in a project and the calls that it cost, what agents were offered and how that went, and what has no answer yet.",
  role: "reader",
  input: z.strictObject({
    limit: z.int().min(0).max(100).default(10).describe("For each list of errors"),
    ...projectFields,
  }),
  output: z.object({
    projects: z
      .array(overviewSchema)
      .describe("The one that was named, or else all, those with the most repeated failures first"),
  }),
  command: { words: "overview" },

  render: ({ projects }) =>
    projects.map(renderOverview).join("\n\n") || "Nothing is on record yet. Start with `hardwon learn`.",
});

function renderOverview(overview: Overview): string {
  const { project, sessions, troubles, unanswered, precedents, lessons, briefings } = overview;
  const further = unanswered.filter(({ key }) => !troubles.some((trouble) => trouble.key === key));
  return [
    `${projectTitle(project)}: ${count(sessions, "session")}. ${costOf(overview)}`,
    ...listed("errors that keep coming back", troubles),
    ...listed("more errors with no fix to give", further),
    `Precedents: ${precedents.offered} offered, ${precedents.retried} tried again, ${precedents.worked} got past the error.`,
    `Lessons: ${lessons.offered} offered, ${lessons.followed} followed, ${lessons.worked} worked.`,
    `Briefings: ${briefings}.`,
  ].join("\n");
}

function listed(label: string, troubles: readonly Trouble[]): string[] {
  const lines = troubles.map(
    (each) =>
      `${troubleName(each)}\n  ${count(each.failed_calls, "call")} in ${count(each.sessions, "session")}; ${ANSWER_NAMES[each.answer]}`,
  );
  return lines.length === 0 ? [] : [frame(label, lines.join("\n"))];
}

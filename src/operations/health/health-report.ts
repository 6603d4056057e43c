import { z } from "zod";
import { count, percent } from "../../core/wording.ts";
import { healthSchema, reportHealth } from "../../gate/index.ts";
import { frame } from "../../screening/index.ts";
import { projectFields } from "../fields.ts";
import { locate } from "../locate.ts";
import { defineOperation } from "../operation.ts";

export const healthReport = defineOperation({
  name: "health_report",
  summary: "Find dogma, lessons that no longer cover their evidence, and lessons that are decaying or stale.",
  role: "reader",
  input: z.strictObject(projectFields),
  output: healthSchema,
  command: { words: "health" },

  handle: async (context, input) => reportHealth(context, (await locate(context, input, "read")).project?.id),

  render({ dogma, over_abstraction, degrading, stale, queue }) {
    const rates = `${percent(dogma.reuse_rate)} reuse and ${percent(dogma.exploration_rate)} exploration in ${count(dogma.problems, "problem")}`;
    return [
      `Dogma: ${dogma.flagged ? "found" : "none"}, with ${rates}. ${dogma.next_step}`,
      section("Over-abstract", over_abstraction, ({ covered, total }) => `It covers ${covered} of ${total}.`),
      section(
        "Decaying",
        degrading,
        (each) =>
          `Success fell from ${percent(each.success_before)} to ${percent(each.success_since)} on ${each.since.slice(0, 10)}.`,
      ),
      section("Stale", stale, ({ reason }) => reason),
      queue.pending === 0
        ? "Queue: empty."
        : `Queue: ${count(queue.pending, "candidate")} in ${count(queue.groups, "group")}. Run \`hardwon review\`.`,
    ].join("\n");
  },
});

function section<Finding extends { id: string; title: string; next_step: string }>(
  name: string,
  findings: readonly Finding[],
  describe: (finding: Finding) => string,
): string {
  const lines = findings.map(
    (finding) => `${finding.id} ${finding.title}\n  ${describe(finding)} ${finding.next_step}`,
  );
  return findings.length === 0 ? `${name}: none.` : `${name}:\n${frame("lessons", lines.join("\n"))}`;
}

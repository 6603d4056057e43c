import { z } from "zod";
import { POLICIES, ROLES } from "../../core/actor.ts";
import { environmentSchema } from "../../core/records/environment.ts";
import { lessonSchema } from "../../core/records/lesson.ts";
import { healthSchema, type LearnerRecord } from "../../core/records/reports.ts";
import { count, excerpt, percent } from "../../core/wording.ts";
import { frame } from "../../screening/index.ts";
import { identifier, projectFields } from "../fields.ts";
import { defineOperation } from "../operation.ts";
import { renderLessonLine } from "./render-lesson.ts";

export const healthReport = defineOperation({
  name: "health_report",
  summary: "Find dogma, lessons that no longer cover their evidence, and lessons that are decaying or stale.",
  role: "reader",
  input: z.strictObject(projectFields),
  output: healthSchema,
  command: { words: "health" },

  render({ dogma, over_abstraction, degrading, stale, learners, queue }) {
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
      ...(learners.length > 0 ? ["Learners:", ...learners.map(renderLearner)] : []),
      queue.pending === 0
        ? "Queue: empty."
        : `Queue: ${count(queue.pending, "candidate")} in ${count(queue.groups, "group")}. Run \`hardwon review\`.`,
    ].join("\n");
  },
});

function renderLearner({ version, drafted, in_use, uses, facts, ...rates }: LearnerRecord): string {
  const approved = rates.approval_rate === null ? "none decided" : `${percent(rates.approval_rate)} approved`;
  const worked =
    rates.success_rate === null
      ? "not used yet"
      : `${percent(rates.success_rate)} of ${count(uses, "use")} worked`;
  const noted = facts > 0 ? `, ${count(facts, "fact or summary", "facts and summaries")}` : "";
  return `  ${version}: ${drafted} drafted, ${approved}, ${in_use} in use, ${worked}${noted}`;
}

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

export const effectSchema = z.object({
  id: z.string(),
  title: z.string(),
  project: z.string().nullable(),
  released_at: z.string(),
  failures_before: z.number().describe("Sessions that hit its error before its release"),
  failures_since: z.number(),
});

export const lessonEffects = defineOperation({
  name: "lesson_effects",
  summary:
    "For each learned lesson in use, count the sessions that hit its error before its release and since.",
  role: "reader",
  input: z.strictObject({ limit: z.int().min(1).max(500).default(20), ...projectFields }),
  output: z.object({
    lessons: z.array(effectSchema).describe("Those with the most evidence first"),
    total: z.number(),
  }),
  command: { words: "effects" },

  render({ lessons }) {
    const lines = lessons.map(
      (each) =>
        `${each.title}\n  ${count(each.failures_before, "session")} hit it before its release, ${each.failures_since} since`,
    );
    return lines.length === 0 ? "No learned lesson is in use." : frame("lessons", lines.join("\n"));
  },
});

const exposureSchema = z.object({
  version: z.number(),
  session_id: z.string(),
  at: z.string(),
  arm: z.enum(["shown", "held_out", "explored", "unoffered"]),
  outcome: z.enum(["succeeded", "deviated", "outage"]).nullable(),
  randomised: z.boolean().describe("Its arm was drawn by a team canary"),
  followed: z.boolean().nullable(),
  verified: z.boolean(),
  environment: environmentSchema,
});

export const lessonHistory = defineOperation({
  name: "lesson_history",
  summary: "List a lesson's versions, and the latest sessions that it reached with how each went.",
  role: "reader",
  input: z.strictObject({
    id: identifier,
    limit: z.int().min(1).max(5000).default(500),
    project: projectFields.project,
  }),
  output: z.object({
    versions: z.array(lessonSchema).describe("Newest first"),
    exposures: z.array(exposureSchema).describe("Oldest first"),
    degrading: healthSchema.shape.degrading.describe("The versions in use whose success has fallen"),
  }),
  command: { words: "versions", positional: ["id"] },

  render({ versions, exposures }) {
    const ended = (outcome: string): number => exposures.filter((each) => each.outcome === outcome).length;
    const record = `It reached ${count(exposures.length, "session")}: ${ended("succeeded")} succeeded and ${ended("deviated")} deviated.`;
    return `${frame("versions", versions.map(renderLessonLine).join("\n"))}\n${record}`;
  },
});

export const modelSpend = defineOperation({
  name: "model_spend",
  summary: "Count the model's tokens and calls on each of the last days, for the whole store.",
  role: "reader",
  input: z.strictObject({ days: z.int().min(1).max(366).default(30) }),
  output: z.object({
    model: z.string().nullable(),
    cap: z.number().nullable().describe("Tokens a day"),
    days: z
      .array(z.object({ day: z.string(), tokens: z.number(), calls: z.number() }))
      .describe("In UTC, oldest first"),
  }),
  command: { words: "spend" },

  render: ({ days }) =>
    days
      .filter(({ calls }) => calls > 0)
      .map(({ day, tokens, calls }) => `${day}  ${count(tokens, "token")} in ${count(calls, "call")}`)
      .join("\n") || `No model was called in ${count(days.length, "day")}.`,
});

const LONGEST_SHOWN = 100;

export const requestList = defineOperation({
  name: "request_list",
  summary: "List the latest requests for lessons, newest first, each with the environment that it came from.",
  role: "reader",
  audience: "internal",
  input: z.strictObject({ limit: z.int().min(1).max(200).default(20), ...projectFields }),
  output: z.object({
    requests: z.array(
      z.object({
        at: z.string(),
        kind: z.enum(["query", "call"]),
        query: z.string(),
        environment: environmentSchema,
      }),
    ),
  }),

  render({ requests }) {
    const lines = requests.map(({ at, query }) => `${at}  ${excerpt(query, LONGEST_SHOWN)}`);
    return lines.length === 0 ? "Nobody has asked for a lesson yet." : frame("requests", lines.join("\n"));
  },
});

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

  render: ({ name, role, policy, projects }) =>
    `${name} has the ${role} role in ${projects?.join(", ") ?? "every project"}, under the ${policy} policy.`,
});

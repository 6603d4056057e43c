import { z } from "zod";
import { environmentSchema } from "../../core/records/environment.ts";
import { lessonSchema } from "../../core/records/lesson.ts";
import { count } from "../../core/wording.ts";
import { findVersions, presentToReader } from "../../gate/index.ts";
import { frame } from "../../screening/index.ts";
import { identifier, projectFields } from "../fields.ts";
import { referenceTo } from "../gate/lesson-fields.ts";
import { renderLessonLine } from "../gate/render-lesson.ts";
import { defineOperation } from "../operation.ts";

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
  }),
  command: { words: "versions", positional: ["id"] },

  async handle(context, { id, project, limit }) {
    const reference = await referenceTo(context, { id, project });
    const versions = await findVersions(context, reference);
    return {
      versions: versions.map((version) => presentToReader(context, version)),
      exposures: await context.store.exposures.list({
        lesson_id: id,
        project_id: reference.project_id,
        limit,
      }),
    };
  },

  render({ versions, exposures }) {
    const ended = (outcome: string): number => exposures.filter((each) => each.outcome === outcome).length;
    const record = `It reached ${count(exposures.length, "session")}: ${ended("succeeded")} succeeded and ${ended("deviated")} deviated.`;
    return `${frame("versions", versions.map(renderLessonLine).join("\n"))}\n${record}`;
  },
});

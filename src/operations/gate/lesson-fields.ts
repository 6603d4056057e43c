import { z } from "zod";
import { preconditionsInputSchema } from "../../conditions/index.ts";
import { DAY } from "../../core/clock.ts";
import type { Context } from "../../core/context.ts";
import { sourceSchema } from "../../core/records/lesson-content.ts";
import type { LessonReference } from "../../gate/index.ts";
import { maskDeep } from "../../screening/index.ts";
import { identifier, projectFields, wording } from "../fields.ts";
import { locate } from "../locate.ts";

const MOST_STEPS = 100;
const MOST_SOURCES = 1000;

export const lessonFields = {
  title: wording.max(1000),
  symptom: wording.max(20_000).describe("The error or situation that it is for"),
  root_cause: wording.max(20_000),
  steps: z.array(wording.max(20_000)).min(1).max(MOST_STEPS),
  body: wording.max(500_000),
  preconditions: preconditionsInputSchema,
  evidence: z
    .array(z.union([identifier, z.strictObject({ ...sourceSchema.shape, session_id: identifier })]))
    .max(MOST_SOURCES)
    .describe("Recorded sessions that show it"),
  lifetime_days: z.number().positive().max(36_500).describe("It lapses this long after its release"),
};

export const referenceFields = {
  id: identifier,
  version: z.int().min(1).optional(),
  project: projectFields.project,
};

export const contentHash = identifier.optional().describe("Refuse unless this is what the lesson says");

export function lifetimeOf(days: number | undefined): number | undefined {
  return days === undefined ? undefined : Math.ceil(days * DAY);
}

/** An id names one lesson wherever the caller stands, so only a project that is named narrows it. */
export async function referenceTo(
  context: Context,
  input: Omit<LessonReference, "project_id"> & { project?: string | undefined },
): Promise<LessonReference> {
  const { id, version, content_hash, project } = maskDeep(input);
  return { id, version, content_hash, project_id: (await locate(context, { project }, "read")).project?.id };
}

/** Finds or creates the project of a new lesson, when asked to. */
export function projectOf(
  context: Context,
  { project, cwd }: { project?: string | undefined; cwd?: string | undefined },
): () => Promise<string | null> {
  return async () => (await locate(context, { project: maskDeep(project), cwd }, "write")).owner.project_id;
}

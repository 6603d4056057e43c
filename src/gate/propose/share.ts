import { PARTS, type PreconditionsInput, parseCondition } from "../../conditions/index.ts";
import type { Context } from "../../core/context.ts";
import { HardwonError } from "../../core/errors.ts";
import type { Preconditions } from "../../core/records/environment.ts";
import type { Lesson } from "../../core/records/lesson.ts";
import { contentOf } from "../../core/records/lesson-content.ts";
import { findLesson, type LessonReference } from "../lessons/find-lesson.ts";
import { RELEASED } from "../rules/release-policy.ts";
import { submit } from "./submit.ts";

/** Proposes a project's lesson for every project, under its conditions less those on the project, or under new ones. */
export async function share(
  context: Context,
  reference: LessonReference,
  given?: PreconditionsInput,
): Promise<Lesson> {
  const lesson = await findLesson(context, reference, RELEASED);
  if (lesson.project_id === null) {
    throw new HardwonError("conflict", `${lesson.id} is shared already.`, "Edit it with lesson_edit.");
  }
  if (lesson.status === "rejected") {
    throw new HardwonError(
      "conflict",
      `${lesson.id} was rejected.`,
      "Share a lesson that has passed the gate.",
    );
  }
  const preconditions = given ?? (lesson.preconditions && withoutProject(lesson.preconditions));
  if (!given && preconditions?.must.length === 0) {
    throw new HardwonError(
      "invalid_input",
      `preconditions: required, since only its project says where ${lesson.id} applies.`,
      'Say what a project must be like, such as "must": ["test_runner = pytest"].',
    );
  }
  return submit(context, {
    content: { ...contentOf(lesson), preconditions },
    evidence: lesson.sources,
    projectId: async () => null,
  });
}

function withoutProject(preconditions: Preconditions): Preconditions {
  const [must = [], must_not = []] = PARTS.map((part) =>
    preconditions[part].filter((text) => !isAboutProject(text)),
  );
  if (typeof preconditions.typical_env === "string") return { ...preconditions, must, must_not };
  const { project, ...typical_env } = preconditions.typical_env;
  return { must, must_not, typical_env };
}

function isAboutProject(text: string): boolean {
  const condition = parseCondition(text);
  return condition.kind !== "prose" && condition.key === "project";
}

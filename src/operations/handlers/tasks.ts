import { atMost } from "../../core/actor.ts";
import type { Context } from "../../core/context.ts";
import type { Owner } from "../../core/records/owner.ts";
import type { Project } from "../../core/records/project.ts";
import { LOOP_SOURCE, type TaskView } from "../../core/records/task.ts";
import {
  chooseStrategies,
  countSkip,
  creditStrategies,
  findLesson,
  type Occasion,
  presentLesson,
  presentToReader,
  recordAttempt,
  trackAttempt,
} from "../../gate/index.ts";
import { learnFromAttempt } from "../../learn/index.ts";
import type { Handler } from "../catalogue.ts";
import { locate, type Whereabouts } from "../locate.ts";
import { isVerified } from "./advice.ts";

export const taskPlan: Handler<"task_plan"> = async (context, input) => {
  const chosen = await chooseStrategies(context, await locateTask(context, input, "read"));
  const shown = chosen.filter(({ offer }) => offer.arm === "shown");
  return { lessons: shown.map(({ lesson }) => presentLesson(context, lesson)) };
};

export const taskRecord: Handler<"task_record"> = async (given, input) => {
  const context = { ...given, actor: atMost(given.actor, "agent") };
  const { failure, reflection, own_strategies, pause_ms } = input;
  const { owner, ...occasion } = await locateTask(context, input, "write");
  if (input.skipped_by !== undefined) {
    await countSkip(context, occasion, input.skipped_by);
    return { learned: [], followed: [] };
  }
  const source = await recordAttempt(context, occasion, failure, { ...owner, project: occasion.project });
  const followed = await creditStrategies(context, occasion, {
    ...owner,
    failure,
    followed: input.followed,
    verified: isVerified(given),
  });
  const down = await trackAttempt(context, occasion, !failure);
  const attempt = { ...occasion, source, user_id: owner.user_id, followed, failure, down };
  const learned = await learnFromAttempt(context, { ...attempt, reflection, own_strategies, pause_ms });

  // What a configured model advised must not reach an agent before a maintainer has read it.
  const readable = learned.map(async (lesson) =>
    lesson.origin === "rule" || (reflection && lesson.status !== "rejected")
      ? lesson
      : presentToReader(context, await findLesson(context, { id: lesson.id, version: lesson.version })),
  );
  return {
    learned: await Promise.all(readable),
    followed: followed.map((lesson) => presentLesson(context, lesson)),
  };
};

/** A task with no project is filed under one of the loop's own, since a shared lesson would have to wait. */
async function locateTask(
  context: Context,
  input: Whereabouts & { task: TaskView; session_id: string },
  intent: "read" | "write",
): Promise<Occasion & { project: Project; owner: Owner }> {
  const { project, owner, environment } = await locate(context, input, intent);
  if (!project) return locateTask(context, { ...input, project: LOOP_SOURCE }, intent);
  return { task: input.task, session_id: input.session_id, project, owner, environment };
}

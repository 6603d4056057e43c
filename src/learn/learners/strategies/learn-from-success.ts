import { conditionFor } from "../../../conditions/index.ts";
import type { Context } from "../../../core/context.ts";
import { digest } from "../../../core/digest.ts";
import type { Lesson } from "../../../core/records/lesson.ts";
import { contentOf, type LessonContent, type Source } from "../../../core/records/lesson-content.ts";
import type { StoredLesson } from "../../../core/records/stored-lesson.ts";
import { isPause, PAUSES, type Strategy } from "../../../core/records/task.ts";
import {
  atGate,
  flagOf,
  isReleased,
  kindOfTask,
  type Occasion,
  propose,
  takeStep,
  withdraw,
  withFlag,
} from "../../../gate/index.ts";
import { stepOf, strategyKey } from "./draft-strategy.ts";
import { reflectionKey } from "./learn-from-failure.ts";

/**
 * Ends the pauses on a task that has worked, and turns each failure that it got over into a playbook. A playbook
 * quotes the error to the whole project, so one user's task gives none.
 */
export async function learnFromSuccess(
  context: Context,
  occasion: Occasion,
  followed: readonly StoredLesson[],
  { source, user_id }: { source: Source; user_id: string | null },
): Promise<Lesson[]> {
  const ended = await endPauses(context, occasion);
  if (user_id !== null) return [];
  const playbooks: Lesson[] = [];
  for (const lesson of [...followed, ...ended]) {
    const playbook = await proposePlaybook(context, occasion, lesson, source);
    if (playbook) playbooks.push(playbook);
  }
  return playbooks;
}

/** A pause that has already lapsed is marked too, so that the next one starts short again. */
function endPauses(outer: Context, { task, project }: Occasion): Promise<StoredLesson[]> {
  return atGate(outer, async (context) => {
    const ended: StoredLesson[] = [];
    for (const key of [...PAUSES.map((name) => strategyKey(task, { name })), reflectionKey(task)]) {
      const lesson = await context.store.lessons.byKey(project.id, key);
      if (!lesson || !isPause(lesson.strategy?.name) || flagOf(lesson, "contradicted")) continue;
      const isLive = isReleased(lesson) || lesson.status === "candidate";
      if (!isLive && lesson.status !== "expired") continue;
      const marked = withFlag(lesson, "contradicted", "The task has worked since.");
      await takeStep(context, "lesson_contradicted", marked);
      if (isLive) await withdraw(context, marked, "expired", "the task works again");
      ended.push(lesson);
    }
    return ended;
  });
}

/** A playbook only advises, so it is kept for the project and its error, and not for one target. */
async function proposePlaybook(
  context: Context,
  { task, project }: Occasion,
  { strategy, symptom = "", root_cause, origin, sources }: StoredLesson,
  success: Source,
): Promise<Lesson | undefined> {
  const failure = sources.at(-1);
  if (!strategy || !failure) return undefined;
  const errorShape = symptom.replace(/\S+/g, (word) => (/\d/.test(word) ? "" : word));
  const key = `recovery:${digest([task.name, stepOf(strategy), errorShape, origin])}`;
  const standing = await context.store.lessons.byKey(project.id, key);
  const isKnown = standing?.sources.some(({ memory_id }) => memory_id === failure.memory_id);
  if (isKnown || (standing && standing.origin !== origin)) return undefined;

  const content: LessonContent = {
    kind: "playbook",
    title: `What got ${kindOfTask(task)} working again: ${remedyOf(strategy)}`,
    symptom,
    root_cause,
    steps: [stepOf(strategy), "Run the task again."],
    preconditions: {
      must: [conditionFor("project", project.name)],
      must_not: [],
      typical_env: { project: project.name },
    },
  };
  const { lesson, created } = await propose(context, {
    content: standing ? contentOf(standing) : content,
    ...{ key, origin, project_id: project.id, sources: [failure, success] },
  });
  return created ? lesson : undefined;
}

function remedyOf({ name, param }: Strategy): string {
  if (name === "replace_param") return `a fresh ${param}`;
  return isPause(name) ? "waiting" : name;
}

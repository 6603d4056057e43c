import type { Context } from "../../core/context.ts";
import { canonicalJson } from "../../core/digest.ts";
import type { Lesson } from "../../core/records/lesson.ts";
import { contentOf, type LessonContent, type Source } from "../../core/records/lesson-content.ts";
import type { Reflection, TaskFailure, TaskView } from "../../core/records/task.ts";
import { propose } from "../propose.ts";
import { isReleased } from "../rules/release-policy.ts";
import { askReflection } from "./ask-reflection.ts";
import type { Occasion } from "./choose-strategies.ts";
import { builtInReflection, draftStrategy, strategyKey } from "./draft-strategy.ts";

export interface FailedAttempt {
  failure: TaskFailure;
  source: Source;
  /** From the caller's `reflect` function. */
  reflection?: Reflection | undefined;
  own_strategies: readonly string[];
  pause_ms?: number | undefined;
}

/**
 * Proposes the strategies that a failure calls for. One that the rules did not word waits for a maintainer, since
 * nothing shows that a model didn't. It stands in for "cause unknown" once: if the task fails again, it is paused.
 */
export async function learnFromFailure(
  context: Context,
  occasion: Occasion,
  attempt: FailedAttempt,
): Promise<Lesson[]> {
  const { task, project } = occasion;
  const { failure, source, pause_ms } = attempt;
  const home = { project_id: project.id, sources: [source] };
  const lessons: Lesson[] = [];

  const key = reflectionKey(task);
  const earlier = await context.store.lessons.byKey(project.id, key);
  const isUnexplained = failure.cause === "unknown" && !earlier;
  const written =
    attempt.reflection ??
    (isUnexplained ? await askReflection(context, task, failure, attempt.own_strategies) : undefined);
  if (written) {
    const content = inStandingWords(draftStrategy(occasion, failure, written, pause_ms), earlier);
    const { lesson } = await propose(context, { ...home, content, key, origin: "model" });
    lessons.push(lesson);
    if (isUnexplained && lesson.status !== "rejected") return lessons;
  }

  const derived = builtInReflection(failure);
  const ruleKey = strategyKey(task, derived.strategy);
  const versions = await versionsByKey(context, project.id, ruleKey);
  const standing = versions.find(({ origin }) => origin === "rule");
  const content = inStandingWords(draftStrategy(occasion, failure, derived, pause_ms), standing);
  const { lesson } = await propose(context, { ...home, content, key: ruleKey, origin: "rule" });
  return isReleased(lesson) ? [lesson, ...lessons] : [...lessons, lesson];
}

export function reflectionKey({ exact }: TaskView): string {
  return `task:${exact}:reflection`;
}

async function versionsByKey({ store }: Context, project_id: string, key: string): Promise<Standing[]> {
  const newest = await store.lessons.byKey(project_id, key);
  return newest ? store.lessons.versions(newest.id) : [];
}

type Standing = LessonContent & Pick<Lesson, "origin" | "status">;

/** An error's words vary from one failure to the next. A new version for each would restart the backoff. */
function inStandingWords(content: LessonContent, standing: Standing | undefined): LessonContent {
  const substance = ({ strategy, root_cause, lifetime_ms, preconditions }: LessonContent): string =>
    canonicalJson([strategy, root_cause, lifetime_ms, preconditions?.must]);
  return standing && substance(standing) === substance(content) ? contentOf(standing) : content;
}

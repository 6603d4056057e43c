import { checkPreconditions, conditionFor, mergeEnvironments } from "../../conditions/index.ts";
import type { Environment, Preconditions } from "../../core/records/environment.ts";
import type { TaskView } from "../../core/records/task.ts";
import { excerpt } from "../../core/wording.ts";
import { isMasked, maskSecrets, reviewText } from "../../screening/index.ts";

const MOST_READABLE = 6;
const PLAIN_NAME = /^task\.[\w.-]{1,60}$/;
const PLAIN_VALUE = /^[\p{L}\p{N}][\p{L}\p{N}_.:/@ -]{0,79}$/u;

/** Whether a lesson covers every task with the same identifying parameters, or only this very task. */
export type Scope = "target" | "exact";

/** What conditions can ask about a task. */
export function taskFacts({ identity, target, exact }: TaskView): Environment {
  const named = Object.entries(identity).map(([name, value]) => [`task.${name}`, value]);
  return mergeEnvironments(Object.fromEntries(named), { "loop.target": target, "loop.exact": exact });
}

/**
 * Conditions ignore letter case and can't hold every value, so the digest is what decides. The plain parameters
 * stand beside it for the reader, and are what remains when a maintainer takes the digest out to widen a lesson.
 */
export function taskConditions(task: TaskView, scope: Scope, project: string): Preconditions {
  const facts = { project, ...Object.fromEntries(readableFacts(task)), [`loop.${scope}`]: task[scope] };
  const must = Object.entries(facts).map(([key, value]) => conditionFor(key, value));
  return { must, must_not: [], typical_env: facts };
}

/** The kind of task in a sentence, such as "the sync task". */
export function kindOfTask({ name }: TaskView): string {
  return /\btask$/i.test(name) ? `the ${name}` : `the ${name} task`;
}

/** The task in a sentence, such as "the sync task with project_id p1". */
export function describeTask(task: TaskView): string {
  const parts = readableFacts(task).map(([key, value]) => `${key.slice("task.".length)} ${value}`);
  return parts.length === 0 ? kindOfTask(task) : `${kindOfTask(task)} with ${excerpt(parts.join(", "), 100)}`;
}

function readableFacts(task: TaskView): [string, string][] {
  const facts = taskFacts(task);
  const survivesTheGate = (condition: string): boolean =>
    !isMasked(maskSecrets(condition)) &&
    reviewText(condition).length === 0 &&
    checkPreconditions({ must: [condition], must_not: [] }, facts).applies;
  return Object.entries(facts)
    .map(([key, value]): [string, string] => [key, String(value)])
    .filter(([key, value]) => PLAIN_NAME.test(key) && PLAIN_VALUE.test(value))
    .slice(0, MOST_READABLE)
    .filter(([key, value]) => survivesTheGate(conditionFor(key, value)));
}

import { type Attempt, isShell } from "../../../calls/index.ts";
import type { LessonContent } from "../../../core/records/lesson-content.ts";
import { excerpt } from "../../../core/wording.ts";
import { common, jobOf } from "../../../memory/index.ts";
import { plainName } from "../../../text/index.ts";
import { code, exampleOf, LONGEST_TASK } from "../../drafting/examples.ts";
import { patternsOf, type Way } from "./ways.ts";

/** A class is known by its name and by the wording of this many of its tasks. */
const EXAMPLES = 2;

/**
 * A playbook without its conditions. It quotes no task of a user's, and none at all if it is for every project. Then
 * it has only the words that the tasks share, and none of those if they are all one user's.
 */
export function wordWay(way: Way, isShared: boolean): LessonContent {
  const runs = way.runs.map(({ run }) => run);
  const tasksOf = (some: typeof runs): string[] => [
    ...new Set(some.map(({ task }) => excerpt(task, LONGEST_TASK))),
  ];
  const quotable = isShared ? [] : tasksOf(runs.filter(({ user_id }) => user_id === null));
  const isOneUsers = runs.every(({ user_id }) => user_id !== null && user_id === runs[0]?.user_id);
  const gist = isOneUsers ? "" : common(tasksOf(runs).map((task) => task.toLowerCase().split(" "))).join(" ");
  const named = runs.find(({ task_class }) => task_class !== undefined)?.task_class;
  const examples = quotable.length > 0 ? quotable.slice(0, EXAMPLES) : [gist];
  const [approach] = common(
    runs.map((run) => (run.approach?.trim() ? [excerpt(run.approach, LONGEST_TASK)] : [])),
  );
  const name = named ?? (examples[0] || gist);
  return {
    kind: "playbook",
    title: `What has worked for: ${excerpt(name, 80)}`,
    symptom: `A task like: ${examples[0] || name}`,
    ...(approach !== undefined && { body: `The approach: ${approach}` }),
    steps: way.steps.length > 0 ? way.steps.map(wordStep) : [`${approach}`],
    trigger: {
      calls: [],
      signatures: [],
      tasks: [plainName(named ?? ""), ...examples].filter((text) => text !== ""),
      remedies: patternsOf(way),
    },
  };
}

export function wordStep(step: readonly Attempt[]): string {
  const invocations = step.map(({ invocation }) => invocation);
  const [first] = step as [Attempt];
  if (first.role === "edits") {
    const [path] = common(invocations.map(({ writes }) => writes));
    return `Edit ${code(path ?? jobOf(first.invocation).slice("edit ".length))}.`;
  }
  const [folder] = common(invocations.map((one) => (one.folder === undefined ? [] : [one.folder])));
  const where = folder === undefined ? "" : ` in ${code(folder)}`;
  return `${isShell(first.invocation) ? "Run" : "Call"} ${code(exampleOf(invocations))}${where}.`;
}

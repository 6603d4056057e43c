import { cleanText } from "../../core/clean-text.ts";
import type { Warning } from "../../core/errors.ts";
import { count } from "../../core/wording.ts";
import type { Operation } from "../../operations/operation.ts";
import { callOperation, type Operations } from "../../sdk/bind-operations.ts";
import { Queued } from "../../sdk/remote/outbox.ts";
import { Denied } from "../../sdk/remote/post-call.ts";
import { notingSessions, withFreshMemory } from "./connect.ts";
import { commandFor, inCommands } from "./in-commands.ts";
import type { GlobalOptions } from "./options.ts";
import { printResult, printWarnings } from "./output.ts";
import { isInteractive, requirePerson } from "./terminal.ts";

export interface RunOptions extends GlobalOptions {
  allProjects?: boolean;
}

export async function runOperation(operation: Operation, input: unknown, options: RunOptions): Promise<void> {
  if (operation.role === "maintainer") requirePerson(`\`${commandFor(operation.name)}\``, options);
  try {
    const result = await resultOf(operation, input, options);
    printResult(result, (output) => cleanText(operation.render(withCommands(output))), options);
  } catch (error) {
    if (!(error instanceof Queued)) throw error;
    printResult(
      { queued: true, warnings: [{ code: "queued", message: error.message }] },
      () => `Queued. ${error.hint}`,
      options,
    );
  }
}

function withCommands<Output extends object>(output: Output): Output {
  const { next_step } = output as { next_step?: unknown };
  return typeof next_step === "string" ? { ...output, next_step: inCommands(next_step) } : output;
}

/** Outside every project, a person at a terminal is shown them all. A script or an agent is only told how to ask. */
function resultOf(
  operation: Operation,
  input: unknown,
  options: RunOptions,
): ReturnType<typeof callOperation> {
  return withFreshMemory(options, options.allProjects ? { cwd: undefined } : {}, async (memory) => {
    const outside = options.allProjects ? undefined : await outsideProjects(memory, operation, input);
    if (outside && isInteractive(options)) {
      console.error(`${outside.message} Showing every project.`);
      return resultOf(operation, input, { ...options, allProjects: true });
    }
    if (outside)
      printWarnings([{ ...outside, message: `${outside.message} Add --all-projects to see them.` }]);
    return callOperation(notingSessions(memory), operation, input);
  });
}

/** What a maintainer runs to look over the store, and might run in any folder. */
const OVERVIEWS = new Set([
  ...["lesson_list", "lesson_effects", "health_report", "project_overview"],
  ...["review_queue", "memory_list", "session_list"],
]);

/** Why an overview would be empty here: the store has projects, and this folder belongs to none of them. */
async function outsideProjects(
  memory: Operations,
  operation: Operation,
  input: unknown,
): Promise<Warning | undefined> {
  const { project, cwd } = Object(input);
  if (!OVERVIEWS.has(operation.name) || project !== undefined || cwd !== undefined) return undefined;
  const { projects } = await memory.projectList().catch((error) => {
    // A token that is limited to some projects may not list the others.
    if (error instanceof Denied) return { projects: [] };
    throw error;
  });
  if (projects.length === 0) return undefined;
  const here = (await memory.environmentDetect({ cwd: process.cwd() })).project;
  if (projects.some(({ name, aliases }) => [name, ...aliases].includes(`${here}`))) return undefined;
  const message = `This folder is no known project, and the store has ${count(projects.length, "other")}.`;
  return { code: "outside_projects", message };
}

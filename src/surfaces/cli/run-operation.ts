import { cleanText } from "../../core/clean-text.ts";
import type { Operation } from "../../operations/operation.ts";
import { Queued } from "../../sdk/remote/outbox.ts";
import { callOperation } from "../call-operation.ts";
import { withFreshMemory } from "./connect.ts";
import type { GlobalOptions } from "./global-options.ts";
import { commandFor, inCommands } from "./in-commands.ts";
import { notingSessions } from "./job/noting-sessions.ts";
import { printResult, printWarnings } from "./output.ts";
import { outsideProjects } from "./outside-projects.ts";
import { isInteractive, requirePerson } from "./terminal.ts";

export interface RunOptions extends GlobalOptions {
  allProjects?: boolean;
}

export const ALL_PROJECTS_FLAG = ["--all-projects", "don't take the project from this folder"] as const;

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

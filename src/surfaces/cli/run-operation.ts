import { cleanText } from "../../core/clean-text.ts";
import type { Operation } from "../../operations/operation.ts";
import { Queued } from "../../sdk/remote/outbox.ts";
import { callOperation } from "../call-operation.ts";
import { withFreshMemory } from "./connect.ts";
import type { GlobalOptions } from "./global-options.ts";
import { printResult } from "./output.ts";
import { requirePerson } from "./terminal.ts";

export interface RunOptions extends GlobalOptions {
  allProjects?: boolean;
}

export const ALL_PROJECTS_FLAG = ["--all-projects", "don't take the project from this folder"] as const;

export async function runOperation(operation: Operation, input: unknown, options: RunOptions): Promise<void> {
  if (operation.role === "maintainer") requirePerson(operation.name, options);
  const place = options.allProjects ? { cwd: undefined } : {};
  try {
    const result = await withFreshMemory(options, place, (memory) => callOperation(memory, operation, input));
    printResult(result, (output) => cleanText(operation.render(output)), options);
  } catch (error) {
    if (!(error instanceof Queued)) throw error;
    printResult(
      { queued: true, warnings: [{ code: "queued", message: error.message }] },
      () => `Queued. ${error.hint}`,
      options,
    );
  }
}

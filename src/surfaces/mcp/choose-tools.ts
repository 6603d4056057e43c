import { HardwonError } from "../../core/errors.ts";
import { OPERATIONS, operationNamed } from "../../operations/catalogue.ts";
import { isForModels, type Operation } from "../../operations/operation.ts";

export const DEFAULT_TOOLS: readonly string[] = [
  "retain",
  "recall",
  "add_memory",
  "session_summarize",
  "conflict_resolve",
  "memory_consolidate",
  "playbook_save",
  "playbook_recall",
  "code_change_record",
  "code_archaeology",
  "reflection_prepare",
  "reflection_submit",
];

/** The default tools and those named in the comma-separated `lists`, where `all` stands for every one that an agent may call. */
export function chooseTools(lists: readonly string[] = []): Operation[] {
  const extra = lists.flatMap((names) => names.split(/[\s,]+/).filter(Boolean));
  const forbidden = extra.find((name) => name !== "all" && !isForModels(operationNamed(name)));
  if (forbidden) {
    throw new HardwonError(
      "invalid_input",
      `${forbidden} is for a maintainer or for Hardwon's own programs, so MCP never offers it.`,
      "Leave it out of --tools, and run it from a terminal.",
    );
  }
  const wanted = new Set([...DEFAULT_TOOLS, ...extra]);
  return OPERATIONS.filter(isForModels).filter(({ name }) => wanted.has("all") || wanted.has(name));
}

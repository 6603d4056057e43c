import { HardwonError } from "../../core/errors.ts";
import { OPERATIONS, operationNamed } from "../../operations/catalogue.ts";
import type { Operation } from "../../operations/operation.ts";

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
];

/** The default tools and those named in the comma-separated `lists`, where `all` stands for every one that an agent may call. */
export function chooseTools(lists: readonly string[] = []): Operation[] {
  const extra = lists.flatMap((names) => names.split(/[\s,]+/).filter(Boolean));
  const forbidden = extra.find((name) => name !== "all" && operationNamed(name).role === "maintainer");
  if (forbidden) {
    throw new HardwonError(
      "invalid_input",
      `${forbidden} is a maintainer's operation, and MCP never holds that role.`,
      "Leave it out of --tools, and run it from a terminal.",
    );
  }
  const wanted = new Set([...DEFAULT_TOOLS, ...extra]);
  return OPERATIONS.filter(
    ({ name, role }) => role !== "maintainer" && (wanted.has("all") || wanted.has(name)),
  );
}

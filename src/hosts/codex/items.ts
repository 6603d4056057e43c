import { parse } from "unbash";
import { type Fields, fieldsOf, integerOf, outputOf, stringOf, textOf } from "../../core/fields.ts";
import type { ToolCall } from "../../core/records/run.ts";
import { aborted, exited } from "../reading/result.ts";
import type { Result } from "../reading/run-builder.ts";

export type FinishedCall = ToolCall & { result: Result };

/** The call that an item or an event reports together with its result, under any name that Codex has had for it. */
export function finishedCall(item: Fields): FinishedCall | undefined {
  switch (item.type) {
    case "CommandExecution":
    case "command_execution":
    case "exec_command_end":
      return command(item);
    case "FileChange":
    case "patch_apply_end":
      return patch(item);
    case "McpToolCall":
    case "mcp_tool_call_end":
      return mcpCall({ ...item, ...fieldsOf(item.invocation) });
    default:
      return undefined;
  }
}

function command({ command, cwd, status, exit_code, aggregated_output }: Fields): FinishedCall | undefined {
  if (command === undefined) return undefined;
  const output = textOf(aggregated_output);
  const code = status === "declined" ? undefined : integerOf(exit_code);
  return {
    tool: "exec_command",
    input: { command: typeof command === "string" ? shellArguments(command) : command, cwd },
    result: code === undefined ? aborted(output) : exited(code, output),
  };
}

/** Codex quotes the script that it hands to a shell. This undoes that, and leaves any other line as it is. */
function shellArguments(line: string): string | string[] {
  const [statement, ...others] = parse(line).commands;
  const command = statement?.command;
  if (others.length > 0 || command?.type !== "Command") return line;
  const words = [command.name, ...command.suffix].map((word) => (word?.type === "Word" ? word.value : ""));
  const isShell = /sh$|(?:pwsh|powershell)(?:\.exe)?$/i.test(words[0] ?? "");
  return isShell && words.length <= 4 && /^-(?:l?c|command)$/i.test(words.at(-2) ?? "") ? words : line;
}

/** Codex lists the changes by file. They are written as a patch again, which is what `apply_patch` takes. */
function patch({ changes, status, success, stdout, stderr }: Fields): FinishedCall {
  const files = Object.entries(fieldsOf(changes)).map(([path, change]) => {
    const { type, content, unified_diff } = fieldsOf(change);
    if (type === "add") return `*** Add File: ${path}\n${textOf(content).trimEnd().replace(/^/gm, "+")}`;
    if (type === "delete") return `*** Delete File: ${path}`;
    return `*** Update File: ${path}\n${textOf(unified_diff).trimEnd()}`;
  });
  const output = textOf([stdout, stderr]);
  return {
    tool: "apply_patch",
    input: ["*** Begin Patch", ...files, "*** End Patch"].join("\n"),
    result:
      status === "declined" ? aborted(output) : { output, ok: success === true || status === "completed" },
  };
}

function mcpCall({ server, tool, arguments: input, status, result, error }: Fields): FinishedCall {
  const { Ok: reply = result, Err } = fieldsOf(result);
  const { content, structuredContent, isError } = fieldsOf(reply);
  const problem = stringOf(Err, fieldsOf(error).message);
  const output = stringOf(problem, textOf(content)) ?? outputOf(structuredContent);
  return {
    tool: `mcp__${server}__${tool}`,
    input,
    result: { output, ok: problem === undefined && isError !== true && status !== "failed" },
  };
}

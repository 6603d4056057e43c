import { decoded, type Fields, fieldsOf, listOf, stringOf, textOf } from "../../core/fields.ts";
import { SHELL_TOOL } from "../../core/records/run.ts";
import type { DocumentFormat } from "../host.ts";
import { plainResult } from "../reading/result.ts";
import type { RunBuilder } from "../reading/run-builder.ts";
import { wholeRun } from "../reading/whole-run.ts";

/** SWE-agent's own commands. They are typed like shell commands, but exist in no other shell. */
const OWN_COMMANDS = new Set([
  ...["open", "goto", "scroll_up", "scroll_down", "create", "edit", "insert", "append", "submit"],
  ...["find_file", "search_dir", "search_file", "filemap", "str_replace_editor", "exit_forfeit"],
]);
const REFUSED_BY_COMMAND =
  /^\s*(?:Your proposed edit has introduced new syntax error|Your edit was not applied|No replacement was performed|Usage: |(?:File|Directory|The path) \S+ (?:not found|does not exist)|No file open|Invalid `)/;

export const sweAgent: DocumentFormat = {
  title: "SWE-agent",
  recognises: ({ trajectory }) =>
    listOf(trajectory).some((step) => "action" in step && "observation" in step),

  read: (document, path) => {
    const steps = listOf(document.trajectory);
    const problem = fieldsOf(fieldsOf(decoded(document.replay_config)).problem_statement);
    return wholeRun("swe-agent", document, path, (run) => {
      const request = listOf(document.history).find(({ role, is_demo }) => role === "user" && !is_demo);
      const folder = stringOf(fieldsOf(decoded(steps[0]?.state)).working_dir) ?? "";
      const [, owner, repository] = /^\/([\w.-]{1,100}?)__([\w.-]{1,200})$/.exec(folder) ?? [];
      if (owner) run.facts.project.name ??= `${owner}/${repository}`;
      run.say("user", stringOf(problem.text) ?? textOf(request?.content));
      for (const step of steps) takeStep(run, step);
    });
  },
};

function takeStep(run: RunBuilder, { thought, action, observation }: Fields): void {
  const command = textOf(action).trim();
  run.say("assistant", textOf(thought));
  if (command === "") return;
  const [program = ""] = command.split(/\s/, 1);
  const tool = OWN_COMMANDS.has(program) ? program : SHELL_TOOL;
  run.call(tool, { command });
  const call = run.awaiting(undefined);
  const output = textOf(observation).replaceAll("\r\n", "\n").trimEnd();
  if (call)
    run.answer(call, plainResult(tool, output, tool !== SHELL_TOOL && REFUSED_BY_COMMAND.test(output)));
}

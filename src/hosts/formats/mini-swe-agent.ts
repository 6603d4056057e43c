import {
  type Fields,
  fieldsOf,
  integerOf,
  listOf,
  outputOf,
  stringOf,
  textOf,
  timeOf,
} from "../../core/fields.ts";
import { SHELL_TOOL } from "../../core/records/run.ts";
import type { DocumentFormat } from "../host.ts";
import { between } from "../reading/own-words.ts";
import { aborted, exited, plainResult } from "../reading/result.ts";
import type { Result, RunBuilder } from "../reading/run-builder.ts";
import { environmentOfSystem } from "../reading/shown-environment.ts";
import { wholeRun } from "../reading/whole-run.ts";
import { callsIn } from "./openai-chat.ts";

const ACTION_FENCES: [opening: RegExp, closing: string][] = [
  [/```(?:mswea_bash_command|bash)[ \t\r]*\n/, "\n```"],
  [/<mswea_bash_command>/, "</mswea_bash_command>"],
  [/<bash_code>/, "</bash_code>"],
];
const SUBMISSION = /COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT|MINI_SWE_AGENT_FINAL_OUTPUT/;
const FORMAT_ERROR = /^(?:Please always provide EXACTLY ONE action|Format error|Tool call error)/;
const REFUSAL = /^(?:Commands? not executed|Interrupted by user)/;

/** mini-swe-agent, whose actions are fenced in the model's text or made as tool calls. */
export const miniSweAgent: DocumentFormat = {
  title: "mini-swe-agent",
  recognises: ({ trajectory_format, info, messages }) =>
    listOf(messages).length > 0 &&
    (stringOf(trajectory_format)?.startsWith("mini-swe-agent") ||
      "mini_version" in fieldsOf(info) ||
      listOf(messages).some(
        ({ role, content }) => role === "user" && textOf(content).startsWith("<returncode>"),
      )),

  read: (document, path) =>
    wholeRun("mini-swe-agent", document, path, (run) => {
      const messages = listOf(document.messages);
      takeConfiguration(run, fieldsOf(fieldsOf(document.info).config));
      for (const [index, message] of messages.entries()) {
        if (message.role === "assistant" || message.object === "response")
          takeTurn(run, message, messages[index + 1]);
        else if (message.role !== "system") takeReply(run, message);
      }
    }),
};

function takeConfiguration(run: RunBuilder, config: Fields): void {
  const { image, cwd } = fieldsOf(config.environment);
  // A container's folder says nothing about which project is in it.
  if (typeof image === "string") Object.assign(run.facts.environment, environmentOfSystem(`Linux ${image}`));
  else if (run.facts.project.name === undefined) run.worksIn(stringOf(cwd));
}

function takeTurn(run: RunBuilder, message: Fields, reply: Fields | undefined): void {
  const extra = fieldsOf(message.extra);
  const at = timeOf(extra.timestamp, message.timestamp, fieldsOf(extra.response).created);
  const items = [message, ...listOf(message.output)];
  const calls = items.flatMap(callsIn);
  const text = textOf(items.flatMap((item) => (item.type === "reasoning" ? [] : item.content)));
  const action =
    calls.length > 0 || FORMAT_ERROR.test(textOf(reply?.content)) ? undefined : fencedAction(text);
  const command = calls.length > 0 ? undefined : stringOf(listOf(extra.actions)[0]?.command, action?.command);

  run.say("assistant", (action?.rest ?? text).replace(/^\s*THOUGHT:/, ""), { at });
  for (const { id, tool, input } of calls) run.call(tool, input, { id, at });
  if (command !== undefined) run.call(SHELL_TOOL, { command }, { at });
}

function fencedAction(text: string): { command: string; rest: string } | undefined {
  for (const [opening, closing] of ACTION_FENCES) {
    const fence = opening.exec(text);
    const start = fence ? fence.index + fence[0].length : 0;
    const end = fence ? text.indexOf(closing, start) : -1;
    if (end === -1) continue;
    return {
      command: text.slice(start, end),
      rest: text.slice(0, fence?.index) + text.slice(end + closing.length),
    };
  }
  return undefined;
}

/** After the task, the harness writes the user's turns, unless a person steps in. */
function takeReply(run: RunBuilder, message: Fields): void {
  const text = outputOf(message.content ?? message.output);
  const call = run.awaiting(stringOf(message.tool_call_id, message.call_id));
  if (call) run.answer(call, resultOf(text, message, stringOf(fieldsOf(call.input).command) ?? ""));
  else if (run.facts.task === "" && message.role === "user") {
    const system = between(text, "<system_information>", "</system_information>") ?? "";
    Object.assign(run.facts.environment, environmentOfSystem(system));
    run.say("user", text);
  }
  const [, interjection] = /^(?:The user added a new task|Interrupted by user): (.*)/s.exec(text) ?? [];
  if (interjection) run.say("user", interjection);
}

function resultOf(text: string, message: Fields, command: string): Result {
  const extra = fieldsOf(message.extra);
  const code = integerOf(extra.returncode);
  if (code !== undefined && typeof extra.raw_output === "string")
    return exited(code, extra.raw_output.trimEnd());
  if (text.startsWith("The last command <command>")) {
    return aborted(`${between(text, "<output>", "</output>")?.trim() ?? ""}\n[timed out]`.trimStart());
  }
  const stopped = message.role === "exit" && !SUBMISSION.test(command);
  if (stopped || REFUSAL.test(text) || FORMAT_ERROR.test(text)) return aborted(text);
  const result = plainResult(SHELL_TOOL, text);
  // What follows a submission is the patch, whatever errors it mentions.
  return result.exit_code === undefined && SUBMISSION.test(command) ? { output: text, ok: true } : result;
}

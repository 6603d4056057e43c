import {
  decoded,
  type Fields,
  fieldsOf,
  integerOf,
  listOf,
  outputOf,
  stringOf,
  textOf,
  timeOf,
} from "../../core/fields.ts";
import { type Run, SHELL_TOOL, type StepEvent } from "../../core/records/run.ts";
import type { DocumentFormat } from "../host.ts";
import { histories } from "../index.ts";
import { exited, plainResult } from "../reading/result.ts";
import type { Result, RunBuilder } from "../reading/run-builder.ts";
import { wholeRun } from "../reading/whole-run.ts";

const SCREEN_HEADING = /^(?:Current terminal state:\n)?(?:New Terminal Output|Current Terminal Screen):\n/;
const PROMPT = /^(?:\([\w.-]{1,64}\) )?[\w.-]{1,64}@[\w.-]{1,64}:[^\r\n#$]{0,256}[#$](?: |$)/m;

/** The Agent Trajectory Interchange Format. Embedded subagents become further runs of their parent's session. */
export const atif: DocumentFormat = {
  title: "ATIF",
  recognises: ({ schema_version, steps }) =>
    Array.isArray(steps) &&
    (/^ATIF/i.test(stringOf(schema_version) ?? "") ||
      // Some writers give only the version's number.
      (schema_version !== undefined &&
        listOf(steps).some(({ source }) => source === "user" || source === "agent"))),
  read: (document, path) => readTrajectory(document, path),
};

function readTrajectory(document: Fields, path: string, parent?: Run): Run[] {
  const agent = fieldsOf(document.agent);
  const extra = { ...fieldsOf(agent.extra), ...fieldsOf(document.extra) };
  const session_id = stringOf(parent?.session_id, document.session_id, document.trajectory_id);
  const own = wholeRun("atif", { ...document, metadata: extra, session_id }, path, (run) => {
    if (parent) Object.assign(run.facts, { subagent: true, project: { ...parent.project } });
    run.worksIn(stringOf(extra.cwd, ...[extra.cwds].flat()));
    for (const step of listOf(document.steps)) {
      if (!(parent && step.is_copied_context && step.source === "agent"))
        takeStep(run, step, stringOf(agent.name));
    }
  });
  const runs = parent ? own.map((run) => ({ ...run, thread: `${parent.thread}/${run.thread}` })) : own;
  const subagents = listOf(document.subagent_trajectories);
  return [...runs, ...subagents.flatMap((subagent) => readTrajectory(subagent, path, runs[0] ?? parent))];
}

function takeStep(run: RunBuilder, step: Fields, host: string | undefined): void {
  const at = timeOf(step.timestamp);
  const copied = step.is_copied_context === true;
  if (step.source === "user") run.say("user", textOf(step.message), { at });
  if (step.source === "agent" && !copied) run.say("assistant", textOf(step.message), { at });
  if (!["user", "agent", "system"].includes(stringOf(step.source) ?? "")) run.unknownItem(step.source);

  const calls = listOf(step.tool_calls).flatMap((call, index) => {
    const id = stringOf(call.tool_call_id) ?? String(index);
    run.call(stringOf(call.function_name) ?? "unknown", decoded(call.arguments), { id, at });
    const waiting = run.awaiting(id);
    return waiting ? [{ id, waiting }] : [];
  });
  const results = listOf(fieldsOf(step.observation).results);
  const unaddressed = results.filter((result) => !stringOf(result.source_call_id));
  const addressed = new Map(results.toReversed().map((result) => [result.source_call_id, result]));
  const shared = unaddressed.length === 1 && calls.length > 1;
  for (const [index, { id, waiting }] of calls.entries()) {
    const result = addressed.get(id) ?? unaddressed[shared ? 0 : index];
    if (!result) continue;
    const text = ownOutput(outputOf(result.content), waiting, !shared || index === calls.length - 1);
    const read = resultOf(waiting.tool, text, { ...fieldsOf(step.extra), ...fieldsOf(result.extra) }, host);
    // Copied context repeats what another run did, and must not count as evidence a second time.
    run.answer(waiting, copied ? { ...read, aborted: true } : read);
  }
  for (const { source_call_id, content } of results) {
    const earlier = typeof source_call_id === "string" && run.awaiting(source_call_id);
    if (earlier) run.answer(earlier, resultOf(earlier.tool, outputOf(content), fieldsOf(step.extra), host));
  }
}

/** A terminal's screen shows several commands, each after a prompt. Output that can't be placed goes to the last. */
function ownOutput(text: string, { tool, input }: StepEvent, isLast: boolean): string {
  if (tool !== SHELL_TOOL || !SCREEN_HEADING.test(text)) return isLast ? text : "";
  const pieces = text.replace(SCREEN_HEADING, "").split(PROMPT);
  const [typed = ""] = textOf(fieldsOf(input).command).split("\n", 1);
  const own = typed === "" ? undefined : pieces.findLast((piece) => piece.startsWith(`${typed}\n`));
  return (own?.slice(typed.length) ?? (isLast ? pieces.join("") : "")).trim();
}

/** A trajectory that was converted from a host's log keeps that host's wording of results. */
function resultOf(tool: string, text: string, extra: Fields, host: string | undefined): Result {
  const code = integerOf(extra.exit_code, extra.returncode);
  const flagged = extra.is_error === true || extra.tool_result_is_error === true;
  if (code !== undefined) return exited(code, text);
  const history = histories().find(({ source }) => source === host);
  return (history?.resultOf ?? plainResult)(tool, text, flagged);
}

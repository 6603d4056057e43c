import { SHELL_TOOL } from "../../core/records/run.ts";
import { between, withoutElements } from "../reading/own-words.ts";
import { aborted, exited } from "../reading/result.ts";
import type { Result } from "../reading/run-builder.ts";

const EXIT_CODE = /^(?:Error: )?Exit code:? (-?\d+)\n?/;
const NEVER_FINISHED = [
  /^(?:Error: )?The user doesn't want to (?:proceed|take this action)/,
  /^\[Request interrupted by user/m,
  /^(?:Interrupted by user|User rejected|Tool (?:use|call) (?:was )?(?:rejected|cancel|interrupted)|Cancelled:)/,
  /^(?:Error: )?(?:Permission (?:denied by|has been denied)|The user (?:denied|declined|rejected))/,
  /^Sibling tool call errored/,
  /^(?:Claude requested permissions|Permission (?:to use|for this) )/,
  /^This (?:Bash )?command (?:requires approval|contains multiple operations)/,
  /^(?:Error: )?(?:PreToolUse:\S+ hook|Hook PreToolUse|\w+ operation blocked by hook)/,
  /^(?:<error>)?Command (?:timed out after|was aborted before completion)/m,
];
const NO_OUTPUT = /^\(\w+ completed with no output\)$/;
const IN_BACKGROUND = /^Command (?:running in|was manually|[^\n]{0,120}\bmoved to the) background/;

function withoutResetNote(output: string): string {
  const start = output.lastIndexOf("Shell cwd was reset to ");
  return start === -1 || output.includes("\n", start) ? output : output.slice(0, start).replace(/\n$/, "");
}

/** Reads the text of one of Claude's `tool_result` blocks. */
export function claudeResult(tool: string, written: string, flagged: boolean): Result {
  const bare = withoutElements(written, ["system-reminder"]).trimEnd();
  const text =
    (bare.startsWith("<tool_use_error>") && between(bare, "<tool_use_error>", "</tool_use_error>")) || bare;
  const [heading = "", code] = (tool === SHELL_TOOL && flagged && EXIT_CODE.exec(text)) || [];
  const output = withoutResetNote(text.slice(heading.length)).replace(NO_OUTPUT, "");
  if (flagged && NEVER_FINISHED.some((sign) => sign.test(output))) return aborted(output);
  if (code !== undefined) return { ...exited(Number(code), output), ok: false };
  if (tool === SHELL_TOOL && IN_BACKGROUND.test(output)) return { output, ok: !flagged, aborted: true };
  return { output, ok: !flagged };
}

const REASON = /^(?:Error: )?The user doesn't want to .*?(?:the user said|reason for the rejection):\s*(.*)/s;
/** What the host itself writes in place of the person's words, or after them. */
const HOST_NOTE = /^The user wants to clarify these questions.*|\n+Note: The user's next message.*/s;

/** What the person typed on refusing a call, which the host reports as part of the call's result. May be empty. */
export function typedAtRefusal(output: string): string {
  return REASON.exec(output)?.[1]?.replace(HOST_NOTE, "") ?? "";
}

import { expect, test } from "vitest";
import { HOSTS } from "../../src/hosts/index.ts";

const ERROR = "bash: pytest: command not found";
const after = (hook_event_name: string, tool_name: string) => (fields: object) => ({
  ...{ hook_event_name, tool_name, tool_input: { command: "pytest" } },
  ...fields,
});
const codex = (tool_response: unknown) => ["codex", after("PostToolUse", "Bash")({ tool_response })] as const;
const gemini = (tool_response: unknown) =>
  ["gemini", after("AfterTool", "run_shell_command")({ tool_response })] as const;

test.each([
  ["claude-code", after("PostToolUseFailure", "Bash")({ error: ERROR })],
  ["claude-code", after("PostToolUse", "Bash")({ tool_response: { stderr: ERROR, exit_code: 127 } })],
  codex(ERROR),
  codex(`Exit code 127\n${ERROR}`),
  codex(`Exit code: 127\nWall time: 0 seconds\nOutput:\n${ERROR}`),
  codex(`${ERROR}\nProcess exited with code 127`),
  codex({ stdout: "", stderr: ERROR }),
  codex({ stdout: "", stderr: ERROR, exit_code: 127 }),
  codex({ output: ERROR, exit_code: 127 }),
  codex(JSON.stringify({ output: ERROR, metadata: { exit_code: 127 } })),
  gemini({ llmContent: ERROR }),
  gemini({ llmContent: ERROR, error: { message: "Command exited with code 127" } }),
  gemini({ llmContent: "", error: ERROR }),
  gemini({ llmContent: `${ERROR}\nExit Code: 127` }),
  gemini({ llmContent: `Command: pytest\nStdout: (empty)\nStderr: ${ERROR}\nError: (none)\nExit Code: 127` }),
  [
    "cursor",
    after("postToolUse", "Shell")({ tool_output: JSON.stringify({ exitCode: 127, stderr: ERROR }) }),
  ],
  ["cursor", after("postToolUseFailure", "Shell")({ error_message: ERROR })],
] as const)("%s reports a failed command as %j", (host, payload) => {
  expect(HOSTS[host].hooks.read(payload).happening).toMatchObject({ result: { ok: false, output: ERROR } });
});

import { expect, test } from "vitest";
import { claudeResult } from "./claude-code/result.ts";
import { codexResult } from "./codex/result.ts";
import { geminiResult } from "./gemini/result.ts";
import { plainResult } from "./reading/result.ts";

test.each([
  claudeResult("shell", "The user doesn't want to proceed with this tool use.", true),
  claudeResult("shell", "Exit code 137\n[Request interrupted by user for tool use]", true),
  claudeResult("Edit", "<tool_use_error>Sibling tool call errored</tool_use_error>", true),
  claudeResult("shell", "Command running in background with ID: b1", false),
  codexResult("shell", "exec command rejected by user"),
  codexResult("shell", "Exit code: 124\nWall time: 10 seconds\nOutput:\ncommand timed out after 10000 ms"),
  geminiResult("shell", "", "cancelled"),
  geminiResult("shell", "Output: half\nExit Code: (none)\nSignal: 15", "success"),
  plainResult("shell", "<exception>timed out</exception>\n<returncode>-1</returncode>\n<output>\n</output>"),
])("a call that never ran to its end is aborted: $output", (result) => {
  expect(result.aborted).toBe(true);
});

test.each([
  [claudeResult("shell", "Exit code 1 is what the manual says", false), true],
  [codexResult("apply_patch", "apply_patch verification failed: no such line"), false],
  [geminiResult("shell", "Output: Exit Code: 3\nExit Code: 0\nProcess Group PGID: 1", "success"), true],
  [plainResult("book", "Error: no seats left"), false],
  [plainResult("book", '{"error":{"code":404}}'), false],
  [plainResult("book", '{"error":null,"seat":4}'), true],
  [plainResult("shell", "Compiling\n\x1b[31merror\x1b[0m: no main"), false],
  [plainResult("read", "Errors are values."), true],
  [plainResult("shell", "nope\n[The command completed with exit code 2.]"), false],
])("success is judged by the host's own marks: %o", (result, ok) => {
  expect([result.ok, result.aborted]).toEqual([ok, undefined]);
});

// Writes examples/transcripts again. The agent's choices are scripted; every command really runs, in a
// generated project, and its real output is recorded in Claude Code's format. Needs python3.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { HOUR, SECOND } from "../src/core/clock.ts";
import { EXAMPLE_PROJECTS, type ExampleProject, type ExampleSession } from "./example-projects.ts";

const OUTPUT = fileURLToPath(new URL("../examples/transcripts", import.meta.url));
const TOOLS = fileURLToPath(new URL("../node_modules/.bin", import.meta.url));
const FIRST_SESSION = Date.parse("2026-11-02T09:00:00Z");

rmSync(OUTPUT, { recursive: true, force: true });
for (const project of EXAMPLE_PROJECTS) {
  for (const [index, session] of project.sessions.entries()) {
    const id = `${project.name}-${index + 1}`;
    const lines = record(project, session, id, FIRST_SESSION + index * 26 * HOUR);
    write(
      join(OUTPUT, project.name, `${id}.jsonl`),
      lines.map((line) => `${JSON.stringify(line)}\n`).join(""),
    );
  }
}

function record(project: ExampleProject, session: ExampleSession, id: string, start: number): object[] {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "hardwon-example-")));
  const cwd = `/projects/${project.name}`;
  try {
    for (const [path, content] of Object.entries(project.files)) write(join(folder, path), content);
    if (run(project.setUp, folder).status !== 0) throw new Error(`Could not set up ${project.name}.`);

    const turns = session.steps.flatMap((step, index) => {
      const callId = `toolu_${id}_${index}`;
      if (typeof step === "string") {
        const { status, output } = run(step, folder);
        return toolTurns(callId, "Bash", { command: step }, status, output.replaceAll(folder, cwd));
      }
      const path = join(folder, step.file);
      write(path, readFileSync(path, "utf8").replace(step.from, step.to));
      const input = { file_path: `${cwd}/${step.file}`, old_string: step.from, new_string: step.to };
      return toolTurns(callId, "Edit", input, 0, `The file ${input.file_path} has been updated.`);
    });
    const closing = { role: "assistant", content: [{ type: "text", text: session.reply }] };
    return [{ role: "user", content: session.task }, ...turns, closing].map((message, index) => ({
      type: message.role,
      uuid: `${id}-${index}`,
      parentUuid: index === 0 ? null : `${id}-${index - 1}`,
      sessionId: id,
      timestamp: new Date(start + index * 5 * SECOND).toISOString(),
      cwd,
      gitBranch: "main",
      message,
    }));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function toolTurns(
  id: string,
  name: string,
  input: object,
  status: number | null,
  output: string,
): { role: string; content: object[] }[] {
  const content = status === 0 ? output : `Exit code ${status}\n${output}`;
  return [
    { role: "assistant", content: [{ type: "tool_use", id, name, input }] },
    { role: "user", content: [{ type: "tool_result", tool_use_id: id, content, is_error: status !== 0 }] },
  ];
}

function run(command: string, folder: string): { status: number | null; output: string } {
  const env = {
    HOME: folder,
    PATH: `${join(folder, ".venv/bin")}:${TOOLS}:${process.env.PATH}`,
    npm_config_update_notifier: "false",
  };
  const { status, stdout } = spawnSync("bash", ["-c", `exec 2>&1; ${command}`], {
    cwd: folder,
    env,
    encoding: "utf8",
  });
  return { status, output: stdout.trim() };
}

function write(path: string, content: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

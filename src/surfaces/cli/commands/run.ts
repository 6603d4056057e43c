import type { ChildProcess } from "node:child_process";
import { appendFile, writeFile } from "node:fs/promises";
import { constants } from "node:os";
import { join } from "node:path";
import spawn from "cross-spawn";
import { inTemporaryFolder } from "../../../adapters/files/in-temporary-folder.ts";
import { sessionsIn } from "../../../adapters/job-file.ts";
import { cleanText } from "../../../core/clean-text.ts";
import { MINUTE } from "../../../core/clock.ts";
import { codeOf, describeError, HardwonError, type Warning } from "../../../core/errors.ts";
import { count, excerpt, percent } from "../../../core/wording.ts";
import { maskSecrets } from "../../../screening/index.ts";
import type { Operations } from "../../../sdk/bind-operations.ts";
import { destinationOf } from "../../../sdk/destination.ts";
import { flush } from "../../hooks/full/flush.ts";
import { withMemory } from "../connect.ts";
import type { GlobalOptions } from "../options.ts";
import { printResult, printWarnings } from "../output.ts";

interface JobOptions extends GlobalOptions {
  verify?: string;
}

/** Runs the agent and then the verify command, and exits as that did. Nothing about the memory can change that. */
export function runJob(agent: string[], options: JobOptions): Promise<void> {
  if (options.verify?.trim() === "" || !agent[0]) {
    const hint = 'For example: hardwon run --verify "npm test" -- my-agent "Fix the build"';
    throw new HardwonError("invalid_input", "A command is empty, so it would prove nothing.", hint);
  }
  return inTemporaryFolder(async (folder) => {
    const jobFile = join(folder, "sessions");
    await writeFile(jobFile, "");
    // With --json, stdout holds the summary alone.
    const supervisor = new Supervisor(environmentFor(jobFile, options), options.json ? 2 : 1);
    const verdict = await work(supervisor, agent, options.verify);
    process.exitCode = verdict.exit_code;

    const summary: JobSummary = { ...verdict, ...(await settleJob(jobFile, verdict, options)) };
    printResult(summary, showJob, options);
    await addToStepSummary(summary);
  });
}

async function work(
  supervisor: Supervisor,
  [program = "", ...args]: string[],
  verify?: string,
): Promise<Verdict> {
  const agent = await supervisor.run(program, args);
  const verifies = verify !== undefined && agent.finished && !supervisor.interruption;
  const check = verifies ? await supervisor.run(verify) : undefined;
  const ran = { agent_exit_code: agent.code, verify: verify && maskSecrets(verify) };

  if (supervisor.interruption)
    return { ...ran, outcome: "unknown", exit_code: exitCodeFor(supervisor.interruption) };
  if (!check?.finished || [NOT_RUNNABLE, NOT_FOUND].includes(check.code)) {
    return { ...ran, outcome: "unknown", exit_code: (check ?? agent).code };
  }
  return { ...ran, outcome: check.code === 0 ? "succeeded" : "failed", exit_code: check.code };
}

/** The agent's hooks must find the same store from any folder. The token that vouches for verdicts is not passed on. */
function environmentFor(jobFile: string, options: JobOptions): NodeJS.ProcessEnv {
  const { HARDWON_VERDICT_TOKEN, ...env } = process.env;
  return { ...env, ...destinationOf(options).env, HARDWON_JOB_FILE: jobFile };
}

async function addToStepSummary(summary: JobSummary): Promise<void> {
  const path = process.env.GITHUB_STEP_SUMMARY;
  if (!path) return;
  await appendFile(path, showJobInMarkdown(summary)).catch((error) =>
    printWarnings([{ code: "summary_not_written", message: `Can't write ${path} (${codeOf(error)}).` }]),
  );
}

type JobSummary = Verdict & Settlement;

const COLUMNS = ["Lesson", "Title", "In this job", "Status", "Record"];

function showJob(summary: JobSummary): string {
  const rows = rowsOf(summary).map((cells) => `  ${cells.join("  ")}`);
  return cleanText([`Hardwon: ${headline(summary)}`, ...totals(summary), ...rows].join("\n"));
}

function showJobInMarkdown(summary: JobSummary): string {
  const rows = rowsOf(summary).map((cells) => cells.map(asText));
  const table = [COLUMNS, COLUMNS.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  const notes = [...totals(summary), ...summary.warnings.map(({ message }) => `Warning: ${message}`)];
  const blocks = [
    `### Hardwon: ${asText(headline(summary))}`,
    notes.map((note) => `- ${asText(note)}`).join("\n"),
    ...(rows.length > 0 ? [table.join("\n")] : []),
  ];
  return `\n${blocks.join("\n\n")}\n`;
}

function headline({ outcome, verify, exit_code }: JobSummary): string {
  if (outcome === "succeeded") return `${verify} passed.`;
  if (outcome === "failed") return `${verify} failed with exit code ${exit_code}.`;
  return `no verdict, since ${verify === undefined ? "there was no --verify" : `${verify} did not run to its end`}.`;
}

function totals({ agent_exit_code, sessions, lessons, stored, pending, learned }: JobSummary): string[] {
  const credited = new Set(lessons.map(({ id }) => id)).size;
  return [
    `The agent exited with ${agent_exit_code} after ${count(sessions.length, "session")}. ${count(credited, "lesson")} got the verdict.`,
    `Stored ${count(stored, "captured write")}, with ${pending} still waiting, and learned ${count(learned.length, "new lesson")}.`,
  ];
}

function rowsOf({ lessons, learned }: JobSummary): string[][] {
  const latest = new Map(lessons.map((lesson) => [`${lesson.id} ${lesson.use}`, lesson]));
  return [
    ...[...latest.values()].map(({ id, title, use, status, uses, success_rate }) => {
      const record = success_rate === null ? "no uses" : `${percent(success_rate)} of ${count(uses, "use")}`;
      return [id, excerpt(title, 80), use.replace("_", " "), status, record];
    }),
    ...learned.map(({ id, title, status }) => [id, excerpt(title, 80), "learned", status, "new"]),
  ];
}

/** A title can't end a cell, or become a link, an image or a tag. */
function asText(text: string): string {
  return excerpt(cleanText(text), 1000).replace(/[\\`*[\]<>|&~]/g, "\\$&");
}

interface Verdict {
  /** `unknown` when nothing verified the work to its end. No lesson gains or loses by that. */
  outcome: "succeeded" | "failed" | "unknown";
  exit_code: number;
  agent_exit_code: number;
  verify?: string | undefined;
}

interface Settlement {
  sessions: string[];
  lessons: Awaited<ReturnType<Operations["jobReport"]>>["lessons"];
  /** What hooks captured: stored now, and still waiting on this machine. */
  stored: number;
  pending: number;
  learned: { id: string; title: string; status: string }[];
  warnings: Warning[];
}

/** Stores what the job's sessions captured, then credits the lessons that they saw. Every failure becomes a warning. */
async function settleJob(jobFile: string, verdict: Verdict, options: GlobalOptions): Promise<Settlement> {
  const settled: Settlement = { sessions: [], lessons: [], stored: 0, pending: 0, learned: [], warnings: [] };
  const { warnings } = settled;

  async function attempt(code: string, what: string, work: () => Promise<void>): Promise<void> {
    await work().catch((error) =>
      warnings.push({ code, message: `${what}: ${describeError(error).message}` }),
    );
  }

  await attempt("not_flushed", "What the hooks captured was not stored", async () => {
    settled.sessions = sessionsIn(jobFile);
    const flushed = await withMemory(options, { role: "agent" }, (memory) => flush(memory, options, MINUTE));
    settled.stored = flushed.stored;
    settled.pending = flushed.pending + flushed.failed;
    settled.learned = flushed.created.map(({ id, title, status }) => ({ id, title, status }));
    warnings.push(...flushed.warnings);
  });
  const started = ![NOT_FOUND, NOT_RUNNABLE].includes(verdict.agent_exit_code);
  if (started && settled.sessions.length === 0) warnings.push(NO_SESSIONS);
  if (verdict.outcome === "unknown") return settled;

  const note = `${excerpt(verdict.verify ?? "", 500)} exited with ${verdict.exit_code}`;
  for (const session_id of settled.sessions) {
    await attempt("not_credited", `Session ${session_id} got no verdict`, async () => {
      const report = await withMemory(options, { token: process.env.HARDWON_VERDICT_TOKEN }, (memory) =>
        memory.jobReport({ session_id, outcome: verdict.outcome, note }),
      );
      settled.lessons.push(...report.lessons);
      warnings.push(...(report.warnings ?? []));
      if (!report.verified && !warnings.includes(UNVERIFIED)) warnings.push(UNVERIFIED);
    });
  }
  return settled;
}

const NO_SESSIONS: Warning = {
  code: "no_sessions",
  message: "The agent asked Hardwon nothing, by hooks, MCP or the CLI. Connect it with hardwon init.",
};

const UNVERIFIED: Warning = {
  code: "unverified",
  message: "The verdict counts as an agent's word. Put a maintainer's token in HARDWON_VERDICT_TOKEN.",
};

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** What shells exit with when a command can't be run, and when there is none. */
const NOT_RUNNABLE = 126;
const NOT_FOUND = 127;

interface Ending {
  code: number;
  /** False if a signal ended it, or it never started. */
  finished: boolean;
}

/** Runs commands one after the other, and passes this process's signals on to whichever is running. */
class Supervisor {
  /** The first signal that came. */
  interruption: NodeJS.Signals | undefined;
  #child: ChildProcess | undefined;
  readonly #env: NodeJS.ProcessEnv;
  readonly #stdout: number;
  /** With a group of its own, a signal reaches all that the command started. But that would cost it the terminal. */
  readonly #inOwnGroup = process.platform !== "win32" && !process.stdin.isTTY;

  constructor(env: NodeJS.ProcessEnv, stdout: number) {
    this.#env = env;
    this.#stdout = stdout;
  }

  /** Without `args`, the command is a line for the shell. */
  async run(command: string, args?: string[]): Promise<Ending> {
    const forward = (signal: NodeJS.Signals): void => this.#forward(signal);
    for (const signal of SIGNALS) process.on(signal, forward);
    try {
      return await this.#spawn(command, args);
    } finally {
      for (const signal of SIGNALS) process.off(signal, forward);
    }
  }

  #spawn(command: string, args: string[] | undefined): Promise<Ending> {
    const child = spawn(command, args ?? [], {
      env: this.#env,
      shell: args === undefined,
      detached: this.#inOwnGroup,
      stdio: ["inherit", this.#stdout, "inherit"],
    });
    this.#child = child;
    return new Promise((resolve) => {
      child.once("exit", (code, signal) =>
        resolve({ code: signal ? exitCodeFor(signal) : Number(code), finished: !signal }),
      );
      child.once("error", (error) => {
        console.error(`error: Can't run ${command} (${codeOf(error)}).`);
        resolve({ code: codeOf(error) === "ENOENT" ? NOT_FOUND : NOT_RUNNABLE, finished: false });
      });
    });
  }

  #forward(signal: NodeJS.Signals): void {
    const pid = this.#child?.pid;
    // A terminal sends Ctrl-C to the command itself, and an interactive agent lives on after it.
    if (signal === "SIGINT" && !this.#inOwnGroup) return;
    this.interruption ??= signal;
    try {
      if (pid !== undefined) process.kill(this.#inOwnGroup ? -pid : pid, signal);
    } catch (error) {
      if (codeOf(error) !== "ESRCH") throw error;
    }
  }
}

function exitCodeFor(signal: NodeJS.Signals): number {
  return 128 + constants.signals[signal];
}

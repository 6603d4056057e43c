import { MINUTE } from "../../../core/clock.ts";
import type { Warning } from "../../../core/errors.ts";
import { excerpt } from "../../../core/wording.ts";
import type { Operations } from "../../../sdk/bind-operations.ts";
import { connect } from "../../../sdk/remote/connect.ts";
import { describeError } from "../../describe-error.ts";
import { flush } from "../../hooks/full/flush.ts";
import { usesServer, withMemory } from "../connect.ts";
import type { GlobalOptions } from "../global-options.ts";
import { sessionsIn } from "./job-file.ts";
import { NOT_FOUND, NOT_RUNNABLE } from "./supervisor.ts";

export interface Verdict {
  /** `unknown` when nothing verified the work to its end. No lesson gains or loses by that. */
  outcome: "succeeded" | "failed" | "unknown";
  exit_code: number;
  agent_exit_code: number;
  verify?: string | undefined;
}

export interface Settlement {
  sessions: string[];
  lessons: Awaited<ReturnType<Operations["jobReport"]>>["lessons"];
  /** What hooks captured: stored now, and still waiting on this machine. */
  stored: number;
  pending: number;
  learned: { id: string; title: string; status: string }[];
  warnings: Warning[];
}

/** Stores what the job's sessions captured, then credits the lessons that they saw. Every failure becomes a warning. */
export async function settleJob(
  jobFile: string,
  verdict: Verdict,
  options: GlobalOptions,
): Promise<Settlement> {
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
      const report = await asHarness(options, (memory) =>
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

function asHarness<T>(options: GlobalOptions, work: (memory: Operations) => Promise<T>): Promise<T> {
  const token = process.env.HARDWON_VERDICT_TOKEN;
  return token && usesServer(options) ? work(connect({ token })) : withMemory(options, {}, work);
}

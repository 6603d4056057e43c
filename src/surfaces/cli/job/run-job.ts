import { appendFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { codeOf, HardwonError } from "../../../core/errors.ts";
import { maskSecrets } from "../../../screening/mask-secrets.ts";
import { destinationOf } from "../../hooks/destination.ts";
import { inTemporaryFolder } from "../exchange/in-temporary-folder.ts";
import type { GlobalOptions } from "../global-options.ts";
import { printResult, printWarnings } from "../output.ts";
import { settleJob, type Verdict } from "./settle-job.ts";
import { type JobSummary, showJob, showJobInMarkdown } from "./show-job.ts";
import { exitCodeFor, NOT_FOUND, NOT_RUNNABLE, Supervisor } from "./supervisor.ts";

export interface JobOptions extends GlobalOptions {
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
  const destination = destinationOf(options);
  const store = destination.kind !== "server" && {
    HARDWON_DB: destination.db,
    HARDWON_TENANT: destination.tenant,
    HARDWON_URL: undefined,
  };
  return { ...env, ...store, HARDWON_JOB_FILE: jobFile };
}

async function addToStepSummary(summary: JobSummary): Promise<void> {
  const path = process.env.GITHUB_STEP_SUMMARY;
  if (!path) return;
  await appendFile(path, showJobInMarkdown(summary)).catch((error) =>
    printWarnings([{ code: "summary_not_written", message: `Can't write ${path} (${codeOf(error)}).` }]),
  );
}

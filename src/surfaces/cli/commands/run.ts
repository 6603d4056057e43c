import type { Command } from "commander";
import type { JobOptions } from "../job/run-job.ts";

export function addRunCommand(program: Command): void {
  program
    .command("run")
    .description("Run an agent, verify its work, and give the verdict to the lessons that it saw.")
    .usage('--verify "npm test" -- <agent command>')
    .argument("<agent...>", "the agent's command and its arguments, after --")
    .option("--verify <command>", "a shell command whose exit code is the verdict")
    .action(async (agent: string[], _options: unknown, command: Command) => {
      const { runJob } = await import("../job/run-job.ts");
      await runJob(agent, command.optsWithGlobals<JobOptions>());
    });
}

import type { Command } from "commander";
import { count } from "../../../core/wording.ts";
import type { Operations } from "../../../sdk/bind-operations.ts";
import { withFreshMemory } from "../connect.ts";
import type { GlobalOptions } from "../global-options.ts";
import { BAD_INPUT, printResult } from "../output.ts";
import { type Learned, showLearned } from "../show-learned.ts";
import { isInteractive } from "../terminal.ts";

export interface LearnOptions extends GlobalOptions {
  project?: string;
  outcomes?: string;
}

export function addLearnCommand(program: Command): void {
  program
    .command("learn")
    .description("Read agents' transcripts, and learn what went wrong repeatedly and what fixed it.")
    .argument(
      "[paths...]",
      "files or folders (default: the history of Claude Code, Codex CLI and Gemini CLI)",
    )
    .option("--project <name>", "file every run under this project (default: each run's own)")
    .option("--outcomes <file>", "a CSV or JSON file of verdicts on the runs")
    .action((paths: string[], _options: unknown, command: Command) =>
      runLearn(paths, command.optsWithGlobals()),
    );
}

export async function runLearn(paths: string[], options: LearnOptions): Promise<void> {
  const learned = await withFreshMemory(options, { cwd: undefined }, (memory) =>
    learn(memory, paths, options),
  );
  const { isAnyHostConnected } = await import("../../setup/host-settings.ts");
  printResult(learned, (result) => showLearned(result, isAnyHostConnected()), options);

  const { runs, updated, duplicates, skipped } = learned.imported;
  if (paths.length > 0 && runs + updated + duplicates === 0 && skipped.length > 0)
    process.exitCode = BAD_INPUT;
  const waiting = learned.lessons.filter(({ status }) => status === "candidate").length;
  if (waiting > 0 && isInteractive(options) && !options.yes) await offerReview(waiting, options);
}

async function learn(
  memory: Operations,
  paths: string[],
  { project, outcomes }: LearnOptions,
): Promise<Learned> {
  const { warnings: ofImport = [], ...imported } = await memory.transcriptImport({
    paths: paths.length > 0 ? paths : undefined,
    project,
    outcomes,
  });
  const { warnings: ofLearning = [], dry_run, ...found } = await memory.memoryConsolidate({ project });
  const { lessons } = await memory.lessonList({ project });
  const warnings = [...ofImport, ...ofLearning];
  return {
    imported,
    ...found,
    lessons: lessons.filter(({ status }) => ["candidate", "canary", "active"].includes(status)),
    ...(warnings.length > 0 && { warnings }),
  };
}

async function offerReview(waiting: number, options: LearnOptions): Promise<void> {
  const [{ confirm }, { reviewSession }] = await Promise.all([
    import("@clack/prompts"),
    import("../review/review-session.ts"),
  ]);
  if ((await confirm({ message: `Review ${count(waiting, "waiting lesson")} now?` })) !== true) return;
  await withFreshMemory(options, { cwd: undefined }, (memory) => reviewSession(memory, options.project));
}

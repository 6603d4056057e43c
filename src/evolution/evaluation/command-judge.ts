import { cleanText } from "../../core/clean-text.ts";
import type { Context } from "../../core/context.ts";
import { digest } from "../../core/digest.ts";
import { HardwonError } from "../../core/errors.ts";
import type { Dataset } from "../../core/ports/dataset-records.ts";
import type { CommandResult, TrialRunner } from "../../core/ports/trial-runner.ts";
import type { Finding } from "../../core/records/lesson.ts";
import { contentOf, type LessonContent } from "../../core/records/lesson-content.ts";
import type { CommandJudge } from "../../core/settings/gate-settings.ts";
import { maskSecrets } from "../../screening/mask-secrets.ts";
import type { Judgement } from "./report.ts";

const OUTPUT_KEPT = 1500;
const FIRED_LINE = /^fired:(.*)$/m;

export interface NamedJudge extends CommandJudge {
  /** Its name, and a version that changes with its settings. */
  judge: string;
}

/** A command from the caller's own settings. A caller or a lesson can only ever name one, never supply it. */
export function configuredJudge({ settings }: Context, given: string): NamedJudge {
  const judges = Object.entries(settings.judges).map(([name, judge]) => ({
    ...judge,
    name,
    judge: `command:${name}@${digest([judge.command, judge.version]).slice(0, 12)}`,
  }));
  const found = judges.find(({ name, judge }) => given === name || given === judge);
  if (found) return found;
  throw new HardwonError(
    "invalid_input",
    `judge: there is none named "${given}".`,
    `The judges are: ${["replay", "model", ...judges.map(({ name }) => name)].join(", ")}. Add a command under "judges" in your settings.`,
  );
}

export function trialRunnerOf({ machine }: Context): TrialRunner {
  if (machine) return machine.trials;
  throw new HardwonError(
    "unavailable",
    "A server runs no judge's command and tries no patch.",
    "Evaluate it on your own machine.",
  );
}

/**
 * Runs the command with `{ lesson, cases }` on its standard input. Exit code 0 passes. A line such as
 * `fired: 1 3` says on which cases the lesson fired; without one, the exit code speaks for them all.
 */
export async function commandJudge(
  context: Context,
  lesson: LessonContent,
  { cases }: Dataset,
  named: NamedJudge,
  folder?: string,
): Promise<Judgement> {
  const result = await trialRunnerOf(context).run(
    named,
    JSON.stringify({ lesson: contentOf(lesson), cases }),
    folder,
  );
  const passed = result.exit_code === 0 && !result.timed_out;
  const listed = FIRED_LINE.exec(result.stdout)?.[1];
  const numbers = new Set(listed?.match(/\d+/g)?.map(Number));
  const fired = cases.map(({ expect }, index) =>
    listed === undefined ? passed && expect === "fire" : numbers.has(index + 1),
  );
  return { judge: named.judge, fired, tested: true, faults: passed ? [] : [faultOf(result, named, folder)] };
}

function faultOf(
  { exit_code, timed_out, stdout, stderr }: CommandResult,
  named: NamedJudge,
  folder?: string,
): Finding {
  const output = maskSecrets(cleanText(`${stdout}\n${stderr}`));
  const quote = (folder === undefined ? output : output.replaceAll(folder, "."))
    .trim()
    .slice(-OUTPUT_KEPT)
    .toWellFormed();
  if (timed_out)
    return { code: "judge_timed_out", message: `The judge was stopped after ${named.timeout_ms} ms.`, quote };
  const ending = exit_code === null ? "was killed" : `exited with code ${exit_code}`;
  return { code: "judge_failed", message: `The judge ${ending}.`, quote };
}

import type { Context } from "../../core/context.ts";
import { HardwonError } from "../../core/errors.ts";
import type { Dataset } from "../../core/ports/dataset-records.ts";
import type { Check } from "../../core/records/lesson.ts";
import type { StoredLesson } from "../../core/records/stored-lesson.ts";
import { maskSecrets } from "../../screening/mask-secrets.ts";
import { treeCheck } from "../patch-branch.ts";
import { commandJudge, configuredJudge, trialRunnerOf } from "./command-judge.ts";
import type { Judgement } from "./report.ts";

const APPLY_JUDGE = "git-apply@1";

export interface TriedPatch extends Judgement {
  repository: string;
  /** Absent if the patch did not apply. */
  rollback?: Check;
}

/** Applies a patch to HEAD and, given a judge, runs that in a scratch worktree. This runs the patch's code. */
export async function trialOfPatch(
  context: Context,
  lesson: StoredLesson,
  dataset: Dataset,
  { judge, cwd = lesson.repository }: { judge?: string | undefined; cwd?: string | undefined },
): Promise<TriedPatch> {
  const trials = trialRunnerOf(context);
  const named = judge === undefined ? undefined : configuredJudge(context, judge);
  const repository = cwd === undefined ? undefined : await trials.repositoryAt(cwd);
  if (repository === undefined) {
    const problem =
      cwd === undefined ? "required for a patch" : `${cwd} is not in a git repository with a commit`;
    throw new HardwonError("invalid_input", `cwd: ${problem}.`, "Give the repository that the patch is for.");
  }

  let judgement: Judgement = { judge: named?.judge ?? APPLY_JUDGE, fired: [] };
  const test = async (folder: string): Promise<void> => {
    if (named) judgement = await commandJudge(context, lesson, dataset, named, folder);
  };
  const trial = await trials.tryPatch(repository, lesson.body ?? "", named && test);
  if (trial.refusal !== undefined) {
    const fault = {
      code: "patch_does_not_apply",
      message: "It doesn't apply to HEAD.",
      quote: maskSecrets(trial.refusal),
    };
    return { ...judgement, repository, faults: [fault] };
  }
  if (!named) {
    const message =
      'The patch applies, but nothing tested it. Pass as judge a command from "judges" in your settings.';
    context.warn({ code: "patch_not_tested", message });
  }
  return { ...judgement, repository, rollback: treeCheck(trial) };
}

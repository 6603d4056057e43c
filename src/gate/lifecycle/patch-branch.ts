import type { Context } from "../../core/context.ts";
import { HardwonError } from "../../core/errors.ts";
import type { PatchTrial } from "../../core/ports/machine.ts";
import type { Check } from "../../core/records/lesson.ts";
import type { StoredLesson } from "../../core/records/stored-lesson.ts";
import { takeStep } from "./at-gate.ts";

/** The rollback check of a patch that applies. */
export function treeCheck({ reversible }: PatchTrial): Check {
  if (reversible) return { verdict: "passed", findings: [] };
  const message = "Applying and reverting it does not give back the same tree.";
  return { verdict: "failed", findings: [{ code: "not_reversible", message }] };
}

/** Gives a patch that was just released its branch, in the repository at `cwd` or else the one that it was tried in. */
export async function openBranch(
  context: Context,
  lesson: StoredLesson,
  cwd?: string,
): Promise<StoredLesson> {
  const trials = context.machine?.trials;
  const folder = cwd ?? lesson.repository;
  const repository = folder === undefined ? undefined : await trials?.repositoryAt(folder);
  if (!trials || repository === undefined) {
    const message = "No git repository was given as cwd, so the patch is released without a branch.";
    context.warn({ code: "patch_not_branched", message });
    return lesson;
  }
  const { id, version, title, body: diff = "" } = lesson;
  const trial = await trials.tryPatch(repository, diff);
  if (trial.refusal !== undefined || !trial.reversible) {
    const problem = trial.refusal ?? "reverting it does not give back the same tree";
    throw new HardwonError(
      "conflict",
      `${id} can't be released on HEAD: ${problem}.`,
      "Propose a version made against HEAD.",
    );
  }
  const branch = await trials.createBranch(repository, {
    name: `hardwon/${id}-v${version}`,
    diff,
    message: title,
  });
  const checks = { ...lesson.checks, rollback: treeCheck(trial) };
  return takeStep(context, "lesson_branched", { ...lesson, branch, checks }, { commit: branch.commit });
}

/** Takes a rolled-back patch's branch away, unless someone has built on it. */
export async function closeBranch(
  context: Context,
  { branch, ...lesson }: StoredLesson,
): Promise<StoredLesson> {
  if (!branch) return lesson;
  if (await context.machine?.trials.removeBranch(branch)) {
    return takeStep(context, "lesson_unbranched", lesson, { commit: branch.commit });
  }
  const message = `The branch ${branch.name} is checked out, has moved or is out of reach, so it was left as it is.`;
  context.warn({ code: "branch_kept", message });
  return { ...lesson, branch };
}

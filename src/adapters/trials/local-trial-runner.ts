import type { TrialRunner } from "../../core/ports/trial-runner.ts";
import { MEGABYTE, readTextFile } from "../read-text-file.ts";
import { createBranch, removeBranch, repositoryAt, tryPatch } from "./git-patches.ts";
import { runJudge } from "./run-judge.ts";

const LARGEST_DATASET = 256 * MEGABYTE;

export function localTrialRunner(): TrialRunner {
  const readText = (path: string): Promise<string> => readTextFile(path, LARGEST_DATASET);
  return { readText, run: runJudge, repositoryAt, tryPatch, createBranch, removeBranch };
}

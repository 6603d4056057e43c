import { readFile } from "node:fs/promises";
import { codeOf, HardwonError, messageOf } from "../../core/errors.ts";
import type { TrialRunner } from "../../core/ports/trial-runner.ts";
import { decodeText } from "../decode-text.ts";
import { createBranch, removeBranch, repositoryAt, tryPatch } from "./git-patches.ts";
import { runJudge } from "./run-judge.ts";

export function localTrialRunner(): TrialRunner {
  return { readText, run: runJudge, repositoryAt, tryPatch, createBranch, removeBranch };
}

async function readText(path: string): Promise<string> {
  try {
    return decodeText(await readFile(path));
  } catch (cause) {
    const problem = codeOf(cause) === "ENOENT" ? "there is no such file" : messageOf(cause);
    throw new HardwonError(
      "invalid_input",
      `Can't read ${path}: ${problem}.`,
      "Give the path of a readable file.",
      { cause },
    );
  }
}

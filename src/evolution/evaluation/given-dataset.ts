import { z } from "zod";
import { cleanText } from "../../core/clean-text.ts";
import type { Context } from "../../core/context.ts";
import { HardwonError } from "../../core/errors.ts";
import { parseInput } from "../../core/parse-input.ts";
import type { Dataset } from "../../core/ports/dataset-records.ts";
import { type EvaluationCase, evaluationCaseSchema } from "../../core/records/evaluation-case.ts";
import { maskDeep } from "../../screening/mask-secrets.ts";
import { datasetOf } from "./datasets.ts";

const HASH = /^[0-9a-f]{64}$/;
const CASE_HINT =
  'Each line is one case, such as {"expect":"fire","query":"…","environment":{"os":"linux"}}.';

/** A case as a maintainer writes it. */
export const givenCaseSchema = z
  .strictObject({
    ...evaluationCaseSchema.shape,
    environment: evaluationCaseSchema.shape.environment.default({}),
  })
  .refine(({ query, call }) => query !== undefined || call !== undefined, "a case needs a query or a call");

/** The dataset that a caller means: its cases, the hash of a frozen one, or the path of a JSONL file. */
export async function givenDataset(context: Context, given: string | EvaluationCase[]): Promise<Dataset> {
  if (typeof given !== "string") return datasetOf(given);
  if (!HASH.test(given)) return datasetOf(await readCases(context, given));
  const empty = datasetOf([]);
  const frozen = given === empty.hash ? empty : await context.store.datasets.get(given);
  if (frozen) return frozen;
  throw new HardwonError(
    "not_found",
    `There is no dataset ${given}.`,
    "Pass the dataset_hash of an earlier report.",
  );
}

async function readCases({ machine, actor }: Context, path: string): Promise<EvaluationCase[]> {
  if (!machine || actor.role !== "maintainer") {
    const hint = "Pass the cases themselves, or a dataset's hash.";
    throw new HardwonError(
      "forbidden",
      "dataset: only a maintainer can name a file, and only on their own machine.",
      hint,
    );
  }
  const lines = (await machine.trials.readText(path)).split(/\r\n|[\r\n]/);
  const cases = lines.flatMap((line, index) =>
    line.trim() === "" ? [] : readCase(line, `${path}, line ${index + 1}`),
  );
  if (cases.length > 0) return cases;
  throw new HardwonError("invalid_input", `${path} holds no cases.`, CASE_HINT);
}

function readCase(line: string, where: string): EvaluationCase {
  let value: unknown;
  try {
    value = JSON.parse(line, (_key, item) => (typeof item === "string" ? cleanText(item) : item));
  } catch {
    // The parser's own message quotes the line, which has not been masked.
    throw new HardwonError("invalid_input", `${where} is not JSON.`, CASE_HINT);
  }
  return parseInput(givenCaseSchema, maskDeep(value), `case in ${where}`);
}

import { cleanText } from "../../core/clean-text.ts";
import type { Context } from "../../core/context.ts";
import { HardwonError } from "../../core/errors.ts";
import { parseInput } from "../../core/parse-input.ts";
import type { Dataset } from "../../core/ports/lesson-records.ts";
import { type EvaluationCase, givenCaseSchema } from "../../core/records/lesson.ts";
import { maskDeep } from "../../screening/index.ts";
import { datasetOf } from "./datasets.ts";

const HASH = /^[0-9a-f]{64}$/;
const CASE_HINT =
  'Give a JSON list of cases, or one on each line, such as {"expect":"fire","query":"…","environment":{"os":"linux"}}.';

/** The dataset that a caller means: its cases, the hash of a frozen one, or the path of a file of them. */
export async function givenDataset(context: Context, given: string | EvaluationCase[]): Promise<Dataset> {
  if (typeof given !== "string") return datasetOf(given);
  if (!HASH.test(given)) return datasetOf(await readCases(context, given));
  const empty = datasetOf([]);
  const frozen = given === empty.hash ? empty : await context.store.datasets.get(given);
  if (frozen) return context.store.viewer === undefined ? frozen : inSight(context, frozen);
  throw new HardwonError(
    "not_found",
    `There is no dataset ${given}.`,
    "Pass the dataset_hash of an earlier report.",
  );
}

/** A frozen dataset may copy other users' calls, which a report would quote. */
async function inSight({ store }: Context, { cases }: Dataset): Promise<Dataset> {
  const seen = await store.memories.get(cases.flatMap(({ memory_id }) => memory_id ?? []));
  const ids = new Set([undefined, ...seen.map(({ id }) => id)]);
  return datasetOf(cases.filter(({ memory_id }) => ids.has(memory_id)));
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
  const cases = valuesIn(await machine.trials.readText(path), path).map(({ value, where }) =>
    parseInput(givenCaseSchema, maskDeep(value), `case in ${where}`),
  );
  if (cases.length > 0) return cases;
  throw new HardwonError("invalid_input", `${path} holds no cases.`, CASE_HINT);
}

/** The items of a JSON list, or else of JSON Lines. */
function valuesIn(text: string, path: string): { value: unknown; where: string }[] {
  if (text.trimStart().startsWith("[")) {
    const list = readJson(text, path) as unknown[];
    return list.map((value, index) => ({ value, where: `${path}, item ${index + 1}` }));
  }
  return text.split("\n").flatMap((line, index) => {
    const where = `${path}, line ${index + 1}`;
    return line.trim() === "" ? [] : { value: readJson(line, where), where };
  });
}

function readJson(text: string, where: string): unknown {
  try {
    return JSON.parse(text, (_key, item) => (typeof item === "string" ? cleanText(item) : item));
  } catch {
    // The parser's own message quotes the text, which has not been masked.
    throw new HardwonError("invalid_input", `${where} is not JSON.`, CASE_HINT);
  }
}

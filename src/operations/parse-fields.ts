import type { z } from "zod";
import { parseInput } from "../core/parse-input.ts";
import { tooLarge } from "../core/too-large.ts";
import { fieldAt } from "./field-at.ts";
import type { Operation } from "./operation.ts";

/** Throws `too_large` when all that is wrong is the length of texts or lists, and else `invalid_input`. */
export function parseFields(operation: Operation, fields: Record<string, unknown>): Record<string, unknown> {
  const result = operation.input.safeParse(fields);
  if (result.success) return result.data;
  const excesses = result.error.issues.filter(isTooLong);
  const [first] = excesses;
  if (!first || excesses.length < result.error.issues.length) {
    return parseInput(operation.input, fields, `input for ${operation.name}`);
  }
  throw tooLarge({
    field: fieldAt(first.path),
    limit: Number(first.maximum),
    unit: first.origin === "string" ? "characters" : "items",
    size: Object(first.path.reduce<unknown>((value, key) => Object(value)[key], fields)).length,
  });
}

function isTooLong(issue: z.core.$ZodIssue): issue is z.core.$ZodIssueTooBig {
  return issue.code === "too_big" && (issue.origin === "string" || issue.origin === "array");
}

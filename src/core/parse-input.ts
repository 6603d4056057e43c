import type { z } from "zod";
import { HardwonError } from "./errors.ts";
import { nearest } from "./nearest.ts";

const MOST_PROBLEMS = 10;

/**
 * Checks `value` against `schema`. A refusal lists each bad path, so that a model can correct itself.
 * `subject` names what was being read, such as "input for recall".
 */
export function parseInput<Schema extends z.ZodObject>(
  schema: Schema,
  value: unknown,
  subject: string,
): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const fields = Object.keys(schema.shape);
  const problems = result.error.issues.flatMap((issue) => describe(issue, value, fields));
  const more = problems.length > MOST_PROBLEMS ? `; and ${problems.length - MOST_PROBLEMS} more` : "";
  throw new HardwonError(
    "invalid_input",
    `Invalid ${subject}: ${problems.slice(0, MOST_PROBLEMS).join("; ")}${more}.`,
    `The fields are: ${fields.join(", ") || "none"}.`,
  );
}

function describe(issue: z.core.$ZodIssue, root: unknown, fields: string[]): string[] {
  if (issue.code === "unrecognized_keys") {
    return issue.keys.map((key) => {
      const meant = issue.path.length === 0 ? nearest(key, fields) : undefined;
      return `${printPath([...issue.path, key])}: unknown field${meant ? ` (did you mean ${meant}?)` : ""}`;
    });
  }
  const given = issue.path.reduce<unknown>((value, key) => Object(value)[key], root);
  const problem =
    given === undefined && issue.code !== "custom"
      ? "required"
      : issue.message.replace(/^Invalid input: /, "");
  return [issue.path.length === 0 ? problem : `${printPath(issue.path)}: ${problem}`];
}

function printPath(path: PropertyKey[]): string {
  return path
    .map((key, index) => (typeof key === "number" ? `[${key}]` : `${index ? "." : ""}${String(key)}`))
    .join("");
}

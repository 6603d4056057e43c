import type { z } from "zod";
import { hasRole } from "../core/actor.ts";
import type { Context, Progress } from "../core/context.ts";
import { HardwonError, tooLarge, type Warning } from "../core/errors.ts";
import { parseInput } from "../core/parse-input.ts";
import { type Handlers, OPERATIONS_BY_METHOD } from "./catalogue.ts";
import { confine } from "./confine.ts";
import { fieldAt } from "./field-at.ts";
import * as handlers from "./handlers/index.ts";
import type { Operation } from "./operation.ts";
import { sanitiseInput } from "./sanitise-input.ts";

/** What stays the same from one call to the next. */
export interface Runtime extends Omit<Context, "warn" | "progress"> {
  /** For each call that takes a project or a folder and is given none. */
  defaults: { project?: string | undefined; cwd?: string | undefined };
  onProgress?: ((progress: Progress) => void) | undefined;
}

export type Result<Output = Record<string, unknown>> = Output & { warnings?: Warning[] };

/** The single path of every call from every surface: role, input, handler, output. */
export async function invoke(runtime: Runtime, operation: Operation, given: unknown = {}): Promise<Result> {
  authorise(runtime, operation);
  if (!runtime.machine) refuseLocalFields(asObject(operation, given));
  const { input } = readInput(runtime.defaults, operation, given);

  const warnings = new Map<string, Warning>();
  const context: Context = {
    ...runtime,
    warn: (warning) => warnings.set(`${warning.code} ${warning.message}`, warning),
    progress: (progress) => runtime.onProgress?.(progress),
  };
  const { projects } = runtime.actor;
  const confined = projects ? await confine(context, operation, input, projects) : input;
  const output = operation.output.parse(await handlerOf(operation)(context, confined));
  return warnings.size === 0 ? output : { ...output, warnings: [...warnings.values()] };
}

type AnyHandler = (context: Context, input: unknown) => Promise<unknown>;

/** `satisfies` makes a contract without a handler, or with one of other types, a compile error. */
function handlerOf(operation: Operation): AnyHandler {
  const method = Object.keys(OPERATIONS_BY_METHOD).find((key) => OPERATIONS_BY_METHOD[key] === operation);
  return (handlers satisfies Handlers)[method as keyof Handlers] as AnyHandler;
}

/** A call's input with its defaults, cleaned and masked: as plain JSON, and as the handler gets it. */
export function readInput(
  defaults: Runtime["defaults"],
  operation: Operation,
  given: unknown = {},
): { sanitised: Record<string, unknown>; input: Record<string, unknown> } {
  const fields = withDefaults(defaults, operation, asObject(operation, given));
  const sanitised = sanitiseInput(fields, { mask: !operation.masksItself });
  return { sanitised, input: parseFields(operation, sanitised) };
}

export function authorise({ actor }: Runtime, { name, role }: Operation): void {
  if (hasRole(actor, role)) return;
  throw new HardwonError(
    "forbidden",
    `${name} needs the ${role} role, and the caller has the ${actor.role} role.`,
    role === "maintainer" ? "Ask a maintainer to do it." : "Use a connection that may write.",
  );
}

/** The fields that name files or folders on the computer that runs the operation. */
export const LOCAL_FIELDS = ["cwd", "paths", "outcomes"] as const;

function refuseLocalFields(input: Record<string, unknown>): void {
  const field = LOCAL_FIELDS.find((name) => input[name] !== undefined);
  if (field === undefined) return;
  throw new HardwonError(
    "invalid_input",
    `${field}: a server never reads its own files for a caller.`,
    "Send project and environment, or use the CLI or hardwon/client, which read your files where they are.",
  );
}

function asObject({ name }: Operation, given: unknown): Record<string, unknown> {
  if (given !== null && typeof given === "object" && !Array.isArray(given)) return { ...given };
  throw new HardwonError(
    "invalid_input",
    `The input for ${name} must be an object of named fields.`,
    'Pass something like { "query": "…" }.',
  );
}

/** The default folder says nothing about another project, so a call that names one is not detected there. */
function withDefaults(
  defaults: Runtime["defaults"],
  operation: Operation,
  input: Record<string, unknown>,
): Record<string, unknown> {
  if (operation.storeWide?.(input)) return input;
  const elsewhere = input.project !== undefined && input.project !== defaults.project;
  if ("project" in operation.input.shape) input.project ??= defaults.project;
  if ("cwd" in operation.input.shape && !elsewhere) input.cwd ??= defaults.cwd;
  return input;
}

/** Throws `too_large` when all that is wrong is the length of texts or lists, and else `invalid_input`. */
function parseFields(operation: Operation, fields: Record<string, unknown>): Record<string, unknown> {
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

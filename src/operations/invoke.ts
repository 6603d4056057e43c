import { actingFor, hasRole } from "../core/actor.ts";
import type { Context, Progress } from "../core/context.ts";
import { HardwonError, type Warning } from "../core/errors.ts";
import type { Viewer } from "../core/records/owner.ts";
import { type Handlers, OPERATIONS_BY_METHOD } from "./catalogue.ts";
import { confine } from "./confine.ts";
import * as handlers from "./handlers/index.ts";
import type { Operation, Result } from "./operation.ts";
import { asObject, type Defaults, readInput } from "./read-input.ts";

/** What stays the same from one call to the next. */
export interface Runtime extends Omit<Context, "warn" | "progress"> {
  defaults: Defaults;
  onProgress?: ((progress: Progress) => void) | undefined;
}

/** The single path of every call from every surface: role, input, handler, output. */
export async function invoke(runtime: Runtime, operation: Operation, given: unknown = {}): Promise<Result> {
  authorise(runtime, operation);
  if (!runtime.machine) refuseLocalFields(asObject(operation, given));
  const { input } = readInput(runtime.defaults, operation, given);

  const warnings = new Map<string, Warning>();
  const context: Context = {
    ...runtime,
    store: runtime.store.seenBy(viewerOf(runtime, input)),
    warn: (warning) => warnings.set(`${warning.code} ${warning.message}`, warning),
    progress: (progress) => runtime.onProgress?.(progress),
  };
  const confined = await confine(context, operation, input);
  const output = operation.output.parse(await handlerOf(operation)(context, confined));
  return warnings.size === 0 ? output : { ...output, warnings: [...warnings.values()] };
}

/** The same runtime, bound to `user`. Throws `forbidden` if it is bound to another. */
export function boundTo(runtime: Runtime, user: Viewer): Runtime {
  return { ...runtime, actor: actingFor(runtime.actor, user) };
}

/** A call that names a user sees no other's records, just as one that is bound to that user. */
function viewerOf({ actor }: Runtime, { user_id }: Record<string, unknown>): Viewer {
  return actor.user === undefined && typeof user_id === "string" ? user_id : actor.user;
}

type AnyHandler = (context: Context, input: unknown) => Promise<unknown>;

/** `satisfies` makes a contract without a handler, or with one of other types, a compile error. */
function handlerOf(operation: Operation): AnyHandler {
  const method = Object.keys(OPERATIONS_BY_METHOD).find((key) => OPERATIONS_BY_METHOD[key] === operation);
  return (handlers satisfies Handlers)[method as keyof Handlers] as AnyHandler;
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

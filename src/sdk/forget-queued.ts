import type { Spool, SpooledCall } from "../adapters/spool.ts";
import { nameOf, readLocator } from "../conditions/index.ts";
import { messageOf, type Warning } from "../core/errors.ts";
import type { Named } from "../core/ports/erasure-records.ts";
import type { ProjectIdentity } from "../core/records/project.ts";

/**
 * Runs `erase`, and deletes the owner's queued and set-aside writes, which would bring its records back. A write that
 * the worker has already read arrives first, and so is erased with the rest.
 */
export async function forgetQueued<T>(
  spool: Spool,
  { id, ...named }: Named,
  erase: () => Promise<T>,
): Promise<[T, Warning[]]> {
  // A write has no id until it is stored.
  if (id !== undefined) return [await erase(), []];
  return spool.whileUndrained(async () => [await erase(), discardWrites(spool, named)]);
}

function discardWrites(spool: Spool, named: Named): Warning[] {
  try {
    for (const queue of [spool, spool.chores()]) queue.discard((call) => isOf(named, call));
    return [];
  } catch (error) {
    const message = `The records are erased, but writes that wait in ${spool.folder} may hold them (${messageOf(error)}). Repeat this call.`;
    return [{ code: "copy_remains", message }];
  }
}

function isOf(named: Named, { input, user }: SpooledCall & { user?: unknown }): boolean {
  const given = input.app_id ?? input.project;
  const identity = (
    typeof given === "string" ? readLocator(given) : (input.identity ?? {})
  ) as ProjectIdentity;
  const pairs = [
    [named.user_id, input.user_id ?? user],
    [named.agent_id, input.agent_id],
    [named.session_id, input.run_id ?? input.session_id],
    [named.project && nameOf({ name: named.project }), nameOf(identity)],
  ];
  return pairs.every(([wanted, actual]) => wanted === undefined || wanted === actual);
}

import { HardwonError } from "../core/errors.ts";
import type { Operation, Result } from "../operations/operation.ts";
import { bindOperations, type Operations } from "./bind-operations.ts";

/** The operations of a store, embedded or on a server. */
export interface Connection extends Operations {
  /** Waits for the calls under way, then lets go of the store. Closing twice is harmless. */
  close(): Promise<void>;
}

export function trackCalls(
  send: (operation: Operation, input: unknown) => Promise<Result>,
  release: () => Promise<void>,
): Connection {
  const underWay = new Set<Promise<unknown>>();
  let closing: Promise<void> | undefined;

  const operations = bindOperations(async (operation, input) => {
    if (closing) throw new HardwonError("unavailable", "This memory has been closed.", "Open it again.");
    const call = send(operation, input);
    underWay.add(call);
    return call.finally(() => underWay.delete(call));
  });

  return {
    ...operations,
    close() {
      closing ??= Promise.allSettled(underWay).then(release);
      return closing;
    },
  };
}

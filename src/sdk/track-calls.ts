import { HardwonError } from "../core/errors.ts";
import type { Operation, Result } from "../operations/operation.ts";
import { bindOperations, type Operations } from "./bind-operations.ts";

/** The operations of a store, embedded or on a server. */
export interface Connection extends Operations {
  /** Waits for the calls under way, then lets go of the store. Closing twice is harmless. */
  close(): Promise<void>;
}

type Send = (operation: Operation, input: unknown) => Promise<Result>;

export function trackCalls(send: Send, release: () => Promise<void>): Connection {
  return new CallTracker(release).connection(send);
}

/** The calls under way on one connection, through any of its ways in. */
export class CallTracker {
  private readonly underWay = new Set<Promise<unknown>>();
  private readonly release: () => Promise<void>;
  private closing: Promise<void> | undefined;

  constructor(release: () => Promise<void>) {
    this.release = release;
  }

  bind(send: Send): Operations {
    return bindOperations(async (operation, input) => {
      if (this.closing)
        throw new HardwonError("unavailable", "This memory has been closed.", "Open it again.");
      const call = send(operation, input);
      this.underWay.add(call);
      return call.finally(() => this.underWay.delete(call));
    });
  }

  connection(send: Send): Connection {
    const close = (): Promise<void> => {
      this.closing ??= Promise.allSettled(this.underWay).then(this.release);
      return this.closing;
    };
    return { ...this.bind(send), close };
  }
}

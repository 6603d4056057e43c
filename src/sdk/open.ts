import { HardwonError } from "../core/errors.ts";
import { invoke } from "../operations/invoke.ts";
import { bindOperations, type Operations } from "./bind-operations.ts";
import { openRuntime } from "./open-runtime.ts";
import type { OpenOptions } from "./options.ts";

export interface Hardwon extends Operations {
  /** Waits for the calls under way, then closes the store. Closing twice is harmless. */
  close(): Promise<void>;
}

/** Opens a store, creating it if need be. With no options nothing is downloaded and no model is called. */
export async function open(options: OpenOptions = {}): Promise<Hardwon> {
  const { runtime, close } = await openRuntime(options);
  const underWay = new Set<Promise<unknown>>();
  let closing: Promise<void> | undefined;

  const operations = bindOperations(async (operation, input) => {
    if (closing) throw new HardwonError("unavailable", "This memory has been closed.", "Call open() again.");
    const call = invoke(runtime, operation, input);
    underWay.add(call);
    return call.finally(() => underWay.delete(call));
  });

  return {
    ...operations,
    close() {
      closing ??= Promise.allSettled(underWay).then(close);
      return closing;
    },
  };
}

import { invoke } from "../operations/invoke.ts";
import { openRuntime } from "./open-runtime.ts";
import type { OpenOptions } from "./options.ts";
import { type Connection, trackCalls } from "./track-calls.ts";

export type Hardwon = Connection;

/** Opens a store, creating it if need be. With no options nothing is downloaded and no model is called. */
export async function open(options: OpenOptions = {}): Promise<Hardwon> {
  const { runtime, close } = await openRuntime(options);
  return trackCalls((operation, input) => invoke(runtime, operation, input), close);
}

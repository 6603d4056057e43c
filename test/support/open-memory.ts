import { onTestFinished } from "vitest";
import type { Context } from "../../src/core/context.ts";
import type { Warning } from "../../src/core/errors.ts";
import { type Hardwon, type OpenOptions, open } from "../../src/index.ts";
import { openRuntime } from "../../src/sdk/open.ts";
import { newStore } from "./new-store.ts";

/** The SDK on a new store, closed when the running test ends. */
export async function openMemory(options: OpenOptions = {}): Promise<Hardwon> {
  const memory = await open({ ...options, db: options.db ?? (await newStore()) });
  onTestFinished(() => memory.close());
  return memory;
}

/** A context on a new store, for testing a layer directly. Warnings collect in `warnings`. */
export async function openContext(options: OpenOptions = {}): Promise<Context & { warnings: Warning[] }> {
  const { runtime, close } = await openRuntime({ ...options, db: options.db ?? (await newStore()) });
  onTestFinished(close);
  const warnings: Warning[] = [];
  return { ...runtime, warnings, warn: (warning) => warnings.push(warning), progress: () => undefined };
}

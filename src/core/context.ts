import type { Actor, Policy } from "./actor.ts";
import type { Clock } from "./clock.ts";
import type { Warning } from "./errors.ts";
import type { Copies } from "./ports/erasure-records.ts";
import type { Machine } from "./ports/machine.ts";
import type { Embedder, Model, Reranker } from "./ports/model.ts";
import type { Store } from "./ports/store.ts";
import type { Viewer } from "./records/owner.ts";
import type { Settings } from "./settings.ts";

export interface Progress {
  /** What is being done, such as "Reading transcripts". */
  label: string;
  done: number;
  total: number;
}

/** All that the layers can reach during one call. */
export interface Context {
  store: Store;
  actor: Actor;
  /** The stricter of the stored policy and the caller's. */
  policy: Policy;
  settings: Settings;
  now: Clock;
  /** The caller's own computer. A server has none, so a remote caller can never make it read a file. */
  machine?: Machine | undefined;
  copies?: Copies | undefined;
  model?: Model | undefined;
  embedder?: Embedder | undefined;
  reranker?: Reranker | undefined;
  /** Adds a warning to the call's result. Repeats are dropped. */
  warn(warning: Warning): void;
  progress(progress: Progress): void;
}

/**
 * Runs `work` atomically, joining the transaction that `context` is already in, if any.
 * `work` must use only the context that it is given, and must not wait for a model.
 */
export function inTransaction<T>(context: Context, work: (context: Context) => Promise<T>): Promise<T> {
  return context.store.transaction((store) => work({ ...context, store }));
}

export function seenBy(context: Context, viewer: Viewer): Context {
  return { ...context, store: context.store.seenBy(viewer) };
}

/** For work that must cover everyone's records whoever asked for it, as learning and erasing do. Mind what it returns. */
export function acrossUsers(context: Context): Context {
  return seenBy(context, undefined);
}

import { useMemo, useSyncExternalStore } from "react";

// What someone has typed or chosen, kept for as long as the tab is open. It outlives a reload, a closed dialog and a
// lost server, and goes when they sign out.

const PREFIX = "hardwon.kept.";
const listeners = new Set<() => void>();

export function kept<Value>(name: string): Value | undefined {
  return parsed(sessionStorage.getItem(PREFIX + name));
}

/** `undefined` forgets it. */
export function keep(name: string, value: unknown): void {
  if (value === undefined) sessionStorage.removeItem(PREFIX + name);
  else sessionStorage.setItem(PREFIX + name, JSON.stringify(value));
  for (const listener of listeners) listener();
}

export function useKept<Value>(name: string): [Value | undefined, (value: Value | undefined) => void] {
  const json = useSyncExternalStore(subscribe, () => sessionStorage.getItem(PREFIX + name));
  return [useMemo(() => parsed<Value>(json), [json]), (value) => keep(name, value)];
}

function parsed<Value>(json: string | null): Value | undefined {
  return json === null ? undefined : JSON.parse(json);
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

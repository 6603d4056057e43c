import { useSyncExternalStore } from "react";

const KEY = "hardwon.secret";

type TabMessage = { ask: true } | { secret: string | null };

/** Only pages of this origin hear it. It lets a link open in a new tab without the secret being put on disk. */
const tabs = new BroadcastChannel("hardwon.session");
const listeners = new Set<() => void>();

export function currentSecret(): string | null {
  return sessionStorage.getItem(KEY);
}

export function useSecret(): string | null {
  return useSyncExternalStore(subscribe, currentSecret);
}

/** Takes the secret from a one-time link, or else from another tab. `onChange` runs before the page renders again. */
export function startSession(onChange: () => void): void {
  subscribe(onChange);
  redeemLink();
  addEventListener("hashchange", redeemLink);
  tabs.onmessage = ({ data }: MessageEvent<TabMessage>) => {
    const secret = currentSecret();
    if ("ask" in data) return secret === null ? undefined : tell({ secret });
    if (data.secret === null || secret === null) setSecret(data.secret);
  };
  if (currentSecret() === null) tell({ ask: true });
}

export function setSecret(secret: string | null): void {
  if (secret === null) sessionStorage.removeItem(KEY);
  else sessionStorage.setItem(KEY, secret);
  for (const listener of listeners) listener();
}

export function signOutEverywhere(): void {
  setSecret(null);
  tell({ secret: null });
}

/** The server binds the link's token to the first secret that comes with it. */
function redeemLink(): void {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token === null) return;
  history.replaceState(null, "", location.pathname + location.search);
  if (currentSecret()?.startsWith(`${token}.`)) return;
  const own = Array.from(crypto.getRandomValues(new Uint8Array(24)), (byte) =>
    byte.toString(16).padStart(2, "0"),
  );
  setSecret(`${token}.${own.join("")}`);
}

function tell(message: TabMessage): void {
  tabs.postMessage(message);
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

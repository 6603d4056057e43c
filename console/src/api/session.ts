import { useSyncExternalStore } from "react";
import type { CallError } from "./call.ts";

const KEY = "hardwon.secret";

type TabMessage = { ask: true } | { secret: string | null };

interface Session {
  secret: string | null;
  /** Rises with each sign-in, so that the same token can be tried again. */
  attempt: number;
  /** Why the server ended the last session. */
  refusal?: CallError | undefined;
}

/** Only pages of this origin hear it. It lets a link open in a new tab without the secret being put on disk. */
const tabs = new BroadcastChannel("hardwon.session");
const listeners = new Set<() => void>();
let session: Session = { secret: sessionStorage.getItem(KEY), attempt: 0 };

export function currentSecret(): string | null {
  return session.secret;
}

export function useSession(): Session {
  return useSyncExternalStore(subscribe, () => session);
}

/** Takes the secret from a one-time link, or else from another tab. `onChange` runs before the page renders again. */
export function startSession(onChange: () => void): void {
  subscribe(onChange);
  redeemLink();
  addEventListener("hashchange", redeemLink);
  tabs.onmessage = ({ data }: MessageEvent<TabMessage>) => {
    const secret = currentSecret();
    if ("ask" in data) return secret === null ? undefined : tell({ secret });
    if (data.secret === null) signOut();
    else if (secret === null) setSecret(data.secret);
  };
  if (currentSecret() === null) tell({ ask: true });
}

export function setSecret(secret: string | null, refusal?: CallError): void {
  if (secret === null) sessionStorage.removeItem(KEY);
  else sessionStorage.setItem(KEY, secret);
  session = { secret, attempt: session.attempt + 1, refusal };
  for (const listener of listeners) listener();
}

export function signOutEverywhere(): void {
  signOut();
  tell({ secret: null });
}

/** Unsaved edits go too. They stay when it is the server that ends a session. */
function signOut(): void {
  sessionStorage.clear();
  setSecret(null);
}

/** `crypto.randomUUID` is missing on a server that is reached over plain HTTP. */
export function randomHex(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(24)), (byte) =>
    byte.toString(16).padStart(2, "0"),
  ).join("");
}

/** The server binds the link's token to the first secret that comes with it. */
function redeemLink(): void {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token === null) return;
  history.replaceState(null, "", location.pathname + location.search);
  if (currentSecret()?.startsWith(`${token}.`)) return;
  const secret = `${token}.${randomHex()}`;
  setSecret(secret);
  // A tab whose server was restarted joins the new session, with what was typed in it.
  tell({ secret });
}

function tell(message: TabMessage): void {
  tabs.postMessage(message);
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

import { useSyncExternalStore } from "react";
import { navigate } from "wouter/use-browser-location";
import { keep, kept, useKept } from "../parts/use-kept.ts";
import { notify } from "../shell/notices.tsx";
import { CallError, call } from "./call.ts";
import { refreshAfterChange } from "./queries.ts";
import { randomHex } from "./session.ts";
import type { InputOf, Lesson, OutputOf } from "./types.ts";

// Every decision in the console goes through `decide`: bound to what was on screen, taken once, and offered for undo.

export type Action = InputOf<"decision_take">["actions"][number];
export type Outcome = OutputOf<"decision_take">;

/** A decision of this tab that still stands. */
export interface Taken {
  decision_id: string;
  title: string;
  at: number;
  /** Where it was taken, which is where an undo leads back to. */
  address: string;
  project: string | undefined;
  lessons: Pick<Lesson, "id" | "version" | "title" | "status">[];
}

interface Wording {
  title: string;
  detail(outcome: Outcome): string;
  /** The words by which the person knows each id, for a refusal that names one. */
  names?: readonly { id: string; title: string }[];
  /** By default, this page. */
  address?: string;
}

const TAKEN = "decisions";
const MOST_TAKEN = 50;
/** After a decision another thing moves under the pointer and the keys. Nobody has read that so soon. */
const REST_MS = 600;

/** The key of each request that has no answer yet. Sent again with it, the server answers and does nothing more. */
const unanswered = new Map<string, string>();

/** Takes all of `actions` or none. Throws `CallError`. */
export async function decide(actions: Action[], wording: Wording): Promise<Outcome> {
  const project = new URLSearchParams(location.search).get("project") || undefined;
  const address = wording.address ?? location.pathname + location.search;
  const request = JSON.stringify(actions);
  const idempotency_key = unanswered.get(request) ?? randomHex();
  unanswered.set(request, idempotency_key);
  const outcome = await thenRest(call("decision_take", { actions, project, idempotency_key })).catch(
    (error: CallError) => {
      if (error.code !== "unavailable") unanswered.delete(request);
      throw explained(error, wording);
    },
  );
  unanswered.delete(request);

  const { decision_id, warnings } = outcome;
  if (decision_id === null) {
    notify("Nothing changed", "Someone else had already done it.");
    return outcome;
  }
  const lessons = outcome.lessons.map(({ id, version, title, status }) => ({ id, version, title, status }));
  const taken = { decision_id, title: wording.title, at: Date.now(), address, project, lessons };
  keep(TAKEN, [taken, ...othersThan(taken)].slice(0, MOST_TAKEN));
  notify(wording.title, wording.detail(outcome), warnings, { name: "Undo", act: () => undo(taken) });
  return outcome;
}

/** Takes a decision back and returns to where it was taken, or says why it can't. */
export async function undo(taken: Taken): Promise<void> {
  const { decision_id, project, title, address, lessons } = taken;
  try {
    const { warnings } = await thenRest(call("decision_undo", { decision_id, project }));
    keep(TAKEN, othersThan(taken));
    notify("Undone", `${title}${lessons[0] ? `: ${lessons[0].title}` : ""}`, warnings);
    navigate(address, { replace: address.split("/")[1] === location.pathname.split("/")[1] });
  } catch (error) {
    if (!(error instanceof CallError)) throw error;
    const mayWorkLater = error.code === "unavailable";
    if (!mayWorkLater) keep(TAKEN, othersThan(taken));
    const retry = mayWorkLater ? { name: "Try again", act: () => undo(taken) } : undefined;
    notify("Not undone", `${withNames(error.message, lessons)} ${error.hint}`, [], retry);
  } finally {
    refreshAfterChange();
  }
}

/** Newest first. */
export function useTaken(): readonly Taken[] {
  return useKept<Taken[]>(TAKEN)[0] ?? [];
}

function othersThan({ decision_id }: Taken): Taken[] {
  return (kept<Taken[]>(TAKEN) ?? []).filter((other) => other.decision_id !== decision_id);
}

function explained({ status, code, message, hint }: CallError, { names = [] }: Wording): CallError {
  if (code === "unavailable")
    return new CallError(status, {
      code,
      message,
      hint: `${hint} Trying again is safe: it won't happen twice.`,
    });
  const refused = code === "conflict" ? "Nothing was changed. " : "";
  return new CallError(status, { code, message: refused + withNames(message, names), hint });
}

function withNames(message: string, names: NonNullable<Wording["names"]>): string {
  return names.reduce((text, { id, title }) => text.replaceAll(id, () => `“${title}”`), message);
}

let resting = 0;
const listeners = new Set<() => void>();

/** False from the start of a decision until a moment after its end. Check it as a key or button acts. */
export function isReady(): boolean {
  return resting === 0;
}

export function useReady(): boolean {
  return useSyncExternalStore(subscribe, isReady);
}

/** For a step that is not a decision of the gate, and is as easy to take by accident. */
export function thenRest<Answer>(request: Promise<Answer>): Promise<Answer> {
  rest(1);
  return request.finally(() => setTimeout(() => rest(-1), REST_MS));
}

function rest(change: 1 | -1): void {
  resting += change;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

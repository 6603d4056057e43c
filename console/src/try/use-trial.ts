import { useEffect, useMemo, useState } from "react";
import { keep, useKept } from "../parts/use-kept.ts";
import { setParams, useParams } from "../shell/address.tsx";

const KEY = "trial";
const PAUSE_MS = 250;

export const MOMENTS = {
  after_call: "A call fails",
  before_call: "Before a command",
  prompt: "A prompt",
  start: "A session starts",
  lookup: "The agent looks it up",
};

/** What is put to Hardwon. */
export interface Trial {
  moment: keyof typeof MOMENTS;
  /** The error, the prompt or the words looked up. */
  text: string;
  command: string;
  facts: string;
  /** Answers to conditions in prose. */
  confirm: Record<string, boolean>;
}

const BLANK: Trial = { moment: "after_call", text: "", command: "", facts: "", confirm: {} };

/**
 * The trial as it is typed, and as it stood at the last pause. The tab keeps it, since an error can be longer than a
 * server lets an address be. A link starts a new one with `q` and `env`.
 */
export function useTrial(): { typed: Trial; settled: Trial; change(changes: Partial<Trial>): void } {
  const { q, env } = useParams();
  const [kept = BLANK] = useKept<Trial>(KEY);
  const linked = useMemo(
    () => ((q ?? env) === undefined ? undefined : { ...BLANK, text: q ?? "", facts: env ?? "" }),
    [q, env],
  );
  const typed = linked ?? kept;
  const [settled, setSettled] = useState(typed);

  useEffect(() => {
    if (!linked) return;
    keep(KEY, linked);
    setParams({ q: null, env: null }, { replace: true });
  }, [linked]);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(typed), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);

  return { typed, settled, change: (changes) => keep(KEY, { ...typed, ...changes }) };
}

import type { Step } from "../../core/records/run.ts";
import type { Ledger } from "./ledger.ts";
import { fieldsOf, quoteOf } from "./read-step.ts";
import { clip } from "./sentences.ts";
import type { StepTurn } from "./turns.ts";

const LONGEST_ENTRY = 200;
const PLAN_TOOL = /^(?:todo_?write|write_todos|update_plan)$/i;

interface PlanEntry {
  text: string;
  status: unknown;
}

/** The to-do list that a step writes. Undefined for any other step. */
export function planOf({ tool, input }: Step): PlanEntry[] | undefined {
  if (!PLAN_TOOL.test(tool)) return undefined;
  const { todos, plan } = fieldsOf(input);
  return [todos ?? plan ?? []].flat().flatMap((entry) => {
    const { content, step, description, status } = fieldsOf(entry);
    const text = content ?? step ?? description;
    return typeof text === "string" && text.trim() !== "" ? { text: clip(text, LONGEST_ENTRY), status } : [];
  });
}

/** A plan replaces the one before it. An entry that is ticked off with no work to show for it stays open. */
export function readPlan(ledger: Ledger, turn: StepTurn, entries: readonly PlanEntry[]): void {
  if (!turn.step.ok) return;
  const waiting = entries.filter(({ status }) => !/^(?:completed|done|cancelled)$/.test(String(status)));
  const standing = ledger.bookmark.worked ? waiting : entries.filter(({ status }) => status !== "cancelled");
  const kept = new Set(standing.map(({ text }) => text));
  ledger.close(
    turn.memory,
    ledger.openWith("need plan").filter(({ subject }) => !kept.has(subject)),
  );
  for (const { text } of waiting)
    ledger.raise(turn.memory, quoteOf(turn, text), { need: "plan", subject: text, text });
}

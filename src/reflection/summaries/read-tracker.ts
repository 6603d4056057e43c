import { linesOf, looksLikeError } from "../errors/diagnose.ts";
import type { Ledger } from "./ledger.ts";
import { quoteOf } from "./read-step.ts";
import { clip } from "./sentences.ts";
import type { StepTurn } from "./turns.ts";

const LONGEST_ENTRY = 200;
const PLAN_TOOL = /^(?:todo_?write|write_todos|update_plan)$/i;
const TICKET_TOOL = /(?:issue|ticket)s?_([a-z]+)$|([a-z]+)_(?:issue|ticket)$/i;
const TICKET_COMMAND = /^.{0,160}?\b(?:issue|ticket)s? (claim|start|complete|close|resolve) #?(\d+)\b/;
const TICKET_FIELDS = ["number", "issue_number", "id", "key", "issue", "ticket"];

/** Follows the agent's own lists: its plan, and the tickets that it takes on. Returns whether the step was a plan. */
export function readTracker(ledger: Ledger, turn: StepTurn): boolean {
  const { tool, ok } = turn.step;
  const verb = TICKET_TOOL.exec(tool)?.slice(1).join("");
  if (ok && verb) readTicket(ledger, turn, verb.toLowerCase(), fieldsOf(turn.step.input));
  const [, action, number] = TICKET_COMMAND.exec(String(fieldsOf(turn.step.input).command)) ?? [];
  if (ok && action && !looksLikeError(linesOf(turn.step.output)))
    readTicket(ledger, turn, action, { number });
  if (ok && PLAN_TOOL.test(tool)) readPlan(ledger, turn);
  return PLAN_TOOL.test(tool);
}

/** A plan replaces the one before it. An entry that is ticked off with no work to show for it stays open. */
function readPlan(ledger: Ledger, turn: StepTurn): void {
  const { todos, plan } = fieldsOf(turn.step.input);
  const entries = [todos ?? plan ?? []].flat().flatMap((entry) => {
    const { content, step, description, status } = fieldsOf(entry);
    const text = content ?? step ?? description;
    return typeof text === "string" && text.trim() !== "" ? { text: clip(text, LONGEST_ENTRY), status } : [];
  });
  const waiting = entries.filter(({ status }) => !/^(?:completed|done|cancelled)$/.test(String(status)));
  const standing = ledger.bookmark.worked ? waiting : entries.filter(({ status }) => status !== "cancelled");
  ledger.close(
    turn.memory,
    ({ need, subject }) => need === "plan" && !standing.some(({ text }) => text === subject),
  );
  for (const { text } of waiting)
    ledger.raise(turn.memory, quoteOf(turn, text), { need: "plan", subject: text, text });
}

function readTicket(ledger: Ledger, turn: StepTurn, verb: string, input: Record<string, unknown>): void {
  const { memory, step } = turn;
  const given = TICKET_FIELDS.map((field) => input[field]).find((id) =>
    /^(?:string|number)$/.test(typeof id),
  );
  const handle = String(given ?? /(?:#|"number": ?)(\d+)/.exec(step.output)?.[1] ?? "");
  if (handle === "") return;

  const title = input.title ?? /"title": ?"([^"\\]{3,200})/.exec(step.output)?.[1];
  if (typeof title === "string") {
    const text = clip(title, LONGEST_ENTRY);
    ledger.note("titles", memory, quoteOf(turn, text), { key: handle, text });
  }
  if (/^(?:claim|start|assign)$/.test(verb)) {
    const known = ledger.find("titles", handle);
    const text = `#${handle} ${known?.text ?? ""}`.trim();
    const quote = quoteOf(turn, handle);
    ledger.note("goal", memory, quote, { key: handle, text, ...(known && { anchors: known.anchors }) });
    ledger.raise(memory, quote, {
      need: "ticket",
      handle,
      subject: text,
      text: `Taken on, not finished: ${text}`,
    });
  }
  if (/^(?:complete|close|resolve|block)$/.test(verb)) {
    ledger.close(
      memory,
      (item) => item.need === "plan" || (item.need === "ticket" && item.handle === handle),
    );
  }
  if (verb === "block") ledger.note("decisions", memory, quoteOf(turn, clip(step.output, LONGEST_ENTRY)));
}

function fieldsOf(value: unknown): Record<string, unknown> {
  return typeof value === "object" && value !== null ? (value as Record<string, unknown>) : {};
}

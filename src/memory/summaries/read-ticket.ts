import { linesOf, looksLikeError } from "../../calls/index.ts";
import type { Ledger } from "./ledger.ts";
import { fieldsOf, quoteOf } from "./read-step.ts";
import { clip } from "./sentences.ts";
import type { StepTurn } from "./turns.ts";

const LONGEST_TITLE = 200;
const TICKET_TOOL = /(?:issue|ticket)s?_([a-z]+)$|(?<![a-z])([a-z]+)_(?:issue|ticket)$/i;
const TICKET_COMMAND =
  /^.{0,160}?\b(?:issue|ticket)s? (claim|start|complete|close|resolve|view|show|get|ready|next)\b(?: #?(\d+)\b)?/;
const TICKET_FIELDS = ["number", "issue_number", "id", "key", "issue", "ticket"];
const READING = /^(?:view|show|get|ready|next)$/;
const REFUSAL = /^.{0,4}(?:could not|couldn't|cannot|unable to|failed to)\b/i;
const TITLE_FIELD = /"(?:title|summary)": ?"([^"\\]{3,200})|^ {0,8}title:[ \t]{1,12}(\S.{2,200})/im;

/** Follows a ticket that a step reads, takes on or finishes, through a tracker's tool or its command. */
export function readTicket(ledger: Ledger, turn: StepTurn): void {
  const { memory, step } = turn;
  const { verb = "", handle } = ticketCallOf(turn) ?? {};
  if (!handle || !step.ok || REFUSAL.test(step.output)) return;

  const title = titleOf(turn, handle);
  if (title) ledger.note("titles", memory, quoteOf(turn, title), { key: handle, text: title });
  const known = ledger.find("titles", handle);
  const text = `#${handle} ${known?.text ?? ""}`.trim();
  const quote = quoteOf(turn, handle);

  const isTaken = /^(?:claim|start|assign)$/.test(verb);
  if (isTaken || (known && isAskedFor(ledger, handle)))
    ledger.note("goal", memory, quote, { key: handle, text, ...(known && { anchors: known.anchors }) });
  if (isTaken)
    ledger.raise(memory, quote, {
      need: "ticket",
      handle,
      subject: text,
      text: `Taken on, not finished: ${text}`,
    });
  if (/^(?:complete|close|resolve|block)$/.test(verb))
    ledger.close(memory, [
      ...ledger.openWith("need plan"),
      ...ledger.openWith(`handle ${handle}`).filter(({ need }) => need === "ticket"),
    ]);
  if (verb === "block") ledger.note("decisions", memory, quoteOf(turn, clip(step.output, LONGEST_TITLE)));
}

function ticketCallOf({ step }: StepTurn): { verb: string; handle: string } | undefined {
  const input = fieldsOf(step.input);
  const [, action, number] = TICKET_COMMAND.exec(String(input.command)) ?? [];
  const verb = action ?? TICKET_TOOL.exec(step.tool)?.slice(1).join("").toLowerCase();
  // A ticket that is only read may itself quote an error.
  const failed = action !== undefined && !READING.test(action) && looksLikeError(linesOf(step.output));
  if (!verb || failed) return undefined;
  const given = [number, ...TICKET_FIELDS.map((field) => input[field])].find((id) =>
    /^(?:string|number)$/.test(typeof id),
  );
  return { verb, handle: String(given ?? /(?:#|"number": ?)(\d+)/.exec(step.output)?.[1] ?? "") };
}

/** The title that the call gives, or that its result shows as a field or after "#12: ". */
function titleOf({ step }: StepTurn, handle: string): string | undefined {
  const { title } = fieldsOf(step.input);
  const field = TITLE_FIELD.exec(step.output)?.slice(1).join("");
  const inline = step.output.split(`#${handle}: `, 2)[1]?.split("\n", 1)[0];
  const found = typeof title === "string" ? title : (field ?? inline);
  return found && clip(found.trim(), LONGEST_TITLE);
}

/** "Fix issue 12" says what the work is only together with that ticket's title. */
function isAskedFor(ledger: Ledger, handle: string): boolean {
  return ledger
    .notesOf("goal")
    .some(({ text }) => text.includes(handle) && text.split(/[^\w-]+/).includes(handle));
}

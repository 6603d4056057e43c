import { baseName, classifyError } from "../../calls/index.ts";
import { fieldsOf } from "../../core/fields.ts";
import { commitIn, type Deed } from "./evidence.ts";
import type { Ledger } from "./ledger.ts";
import { clip } from "./sentences.ts";
import type { StepTurn } from "./turns.ts";

const LONGEST_LINE = 160;
const PATH_PARTS_SHOWN = 4;
const LINK = /https:\/\/\S{1,200}\/(?:pull|merge_requests|issues|releases\/tag)\/[\w.-]*\d/;
const MAKING_TOOL = /(?:^|_)(?:create|book|send|publish|upload|update|cancel|modify|exchange|return)(?:_|$)/i;

/** Notes what a step made and what went wrong in it. A failing check is also an open item until it passes. */
export function readStep(ledger: Ledger, turn: StepTurn, deeds: readonly Deed[]): void {
  for (const deed of deeds) {
    if (deed.kind === "edit") {
      const file = shortened(deed.file, turn.memory.project);
      ledger.note("artefacts", turn.memory, quoteOf(turn, file), { key: file, text: file });
    }
    if (deed.kind === "action") noteAction(ledger, turn, deed.command);
    if (deed.kind === "failure") noteFailure(ledger, turn, deed);
    if (deed.kind !== "failure") ledger.bookmark.worked = true;
  }
}

function noteAction(ledger: Ledger, turn: StepTurn, command: string): void {
  const { tool, output } = turn.step;
  const made = /^git commit/.test(command)
    ? commitIn(turn.step)
    : / create\b/.test(command) && LINK.exec(output)?.[0];
  if (made) ledger.note("artefacts", turn.memory, clip(made, LONGEST_LINE));
  else if (MAKING_TOOL.test(tool) && !/plan|todo|task/i.test(tool) && output.trim() !== "") {
    const quote = clip(output.trim(), LONGEST_LINE);
    ledger.note("artefacts", turn.memory, quote, { text: /^[[{]/.test(quote) ? `${tool}: ${quote}` : quote });
  }
}

function noteFailure(ledger: Ledger, turn: StepTurn, failure: Extract<Deed, { kind: "failure" }>): void {
  const { memory, outcome } = turn;
  const { command, line, is_check } = failure;
  const quote = quoteOf(turn, line ?? command);
  const cause = line === undefined ? "" : `: ${line}`;
  // A check fails many times on the way to passing. Its first failure is noted, and its last stays open.
  ledger.note("failures", memory, quote, {
    key: is_check ? command : (line ?? command),
    text: `\`${command}\` failed${cause}`,
  });
  if (!is_check || outcome === "succeeded") return;
  const subject = `${command}${cause}`;
  ledger.close(
    memory,
    ledger.openWith(`handle ${command}`).filter((item) => item.subject !== subject),
  );
  ledger.raise(memory, quote, {
    need: "check",
    handle: command,
    subject,
    text: `\`${command}\` still fails${cause}`,
  });
}

/** An absolute path says more about a machine than about the work. */
function shortened(file: string, project: string | null): string {
  const parts = file.split("/");
  if (!file.startsWith("/") || parts.length <= PATH_PARTS_SHOWN + 1) return file;
  const top = project === null ? -1 : parts.indexOf(baseName(project));
  if (top > 0 && top < parts.length - 1) return parts.slice(top + 1).join("/");
  const source = parts.lastIndexOf("src");
  return parts.slice(Math.min(parts.length - PATH_PARTS_SHOWN, source > 0 ? source : parts.length)).join("/");
}

/** A call's input is stored as JSON, so what was read from it may stand escaped in the memory. */
export function quoteOf({ memory }: StepTurn, wanted: string): string {
  const spelling = [wanted, JSON.stringify(wanted).slice(1, -1)].find((one) => memory.text.includes(one));
  return spelling || clip(memory.text.split("\n", 1).join(""), LONGEST_LINE);
}

const LONGEST_TITLE = 200;
const TICKET_TOOL = /(?:issue|ticket)s?_([a-z]+)$|(?<![a-z])([a-z]+)_(?:issue|ticket)$/i;
const TICKET_COMMAND =
  /^.{0,160}?\b(?:issue|ticket)s? (claim|start|complete|close|resolve|view|show|get|ready|next)\b(?: #?(\d+)\b)?/;
const TICKET_FIELDS = ["number", "issue_number", "id", "key", "issue", "ticket"];
const READING = /^(?:view|show|get|ready|next)$/;
const TITLE_FIELD = /"(?:title|summary)": ?"([^"\\]{3,200})|^ {0,8}title:[ \t]{1,12}(\S.{2,200})/im;

/** Follows a ticket that a step reads, takes on or finishes, through a tracker's tool or its command. */
export function readTicket(ledger: Ledger, turn: StepTurn): void {
  const { memory, step } = turn;
  const { verb = "", handle } = ticketCallOf(turn) ?? {};
  if (!handle || !step.ok || classifyError(step.output).shows("declined")) return;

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
  const failed =
    action !== undefined && !READING.test(action) && classifyError(step.output).shows("labelled_error");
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

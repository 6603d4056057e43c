import { baseName } from "../../calls/index.ts";
import { FEATS } from "./cues.ts";
import type { Deed } from "./deeds.ts";
import type { Ledger } from "./ledger.ts";
import { clip } from "./sentences.ts";
import type { StepTurn } from "./turns.ts";

const LONGEST_LINE = 160;
const PATH_PARTS_SHOWN = 4;
const COMMIT = /^\[[^\]\n]{1,100} [0-9a-f]{7,40}\] .+/m;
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
    if (deed.kind === "check") ledger.bookmark.passing = true;
    if (deed.kind !== "failure") ledger.bookmark.worked = true;
  }
}

function noteAction(ledger: Ledger, turn: StepTurn, command: string): void {
  const { feats } = ledger.bookmark;
  feats.push(
    ...Object.keys(FEATS).filter((name) => FEATS[name]?.call.test(command) && !feats.includes(name)),
  );
  const { tool, output } = turn.step;
  const made = /^git commit/.test(command)
    ? COMMIT.exec(output)?.[0]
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
  if (!is_check) return;

  ledger.bookmark.passing = false;
  if (outcome === "succeeded") return;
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

export function fieldsOf(value: unknown): Record<string, unknown> {
  return typeof value === "object" && value !== null ? (value as Record<string, unknown>) : {};
}

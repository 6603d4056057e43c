import {
  classifyError,
  type Invocation,
  isInlineCode,
  isLookup,
  isShell,
  purposeOf,
  readCall,
  roleOf,
  verdictOn,
} from "../../calls/index.ts";
import type { Step } from "../../core/records/run.ts";
import { CONFIRMATION, DOUBT, REQUEST, WITHDRAWAL } from "./cues.ts";
import { clip, sentencesIn } from "./sentences.ts";
import type { MessageTurn, Turn } from "./turns.ts";

/** What can close an open item. A `word` is a person's, and a `verdict` names a task that succeeded. */
export type Evidence = Exclude<Deed, { kind: "failure" }> | { kind: "word" | "verdict"; text: string };

/** An agent's own words are never evidence, nor is work in a run that was judged to have failed or was undone. */
export function evidenceOf(turn: Turn, deeds: readonly Deed[]): Evidence[] {
  if (turn.voice !== "tool") return turn.voice === "user" && !turn.is_task ? wordsOf(turn) : [];
  return wasInVain(turn) ? [] : deeds.filter((deed) => deed.kind !== "failure");
}

export function verdictOf(turn: Turn): Evidence[] {
  const succeeded = turn.voice === "user" && turn.is_task && turn.outcome === "succeeded";
  return succeeded ? [{ kind: "verdict", text: turn.text }] : [];
}

export function wasInVain({ outcome }: Turn): boolean {
  return outcome !== "succeeded" && outcome !== "unknown";
}

function wordsOf({ memory, text }: MessageTurn): Evidence[] {
  if (memory.origin !== "person") return [];
  return sentencesIn(text)
    .flatMap(({ gist }) => gist.split(/,? but /))
    .filter(saysItIsOver)
    .map((clause) => ({ kind: "word", text: clause }));
}

function saysItIsOver(gist: string): boolean {
  return WITHDRAWAL.test(gist) || (CONFIRMATION.test(gist) && !DOUBT.test(gist) && !REQUEST.test(gist));
}

/** Something that a step did, as against looked at. */
export type Deed =
  | { kind: "edit"; file: string; content: string }
  | { kind: "check"; command: string; purpose: string }
  | { kind: "action"; command: string; detail: string }
  | { kind: "failure"; command: string; line: string | undefined; is_check: boolean };

/** What a step's whole input says, whichever of its programs is meant. */
interface CallInput {
  detail: string;
  patched: string[];
}

const LONGEST_COMMAND = 100;
const LONGEST_DETAIL = 2000;
const LONGEST_ERROR = 180;
const PATCHED_FILE = /\*\*\* (?:Add|Update|Delete) File: ([^\n\\"]{1,300})/g;
const SCRATCH_FILE = /^\/(?:dev|tmp)\//;
const COMMIT = /^\[[^\]\n]{1,100} [0-9a-f]{7,40}\] .+/m;
const CHECKING = /^(?:test|build|lint)$/;

export function deedsOf(step: Step): Deed[] {
  const invocations = readCall(step);
  if (invocations.every((invocation) => roleOf(invocation) === "looks")) return [];
  const { culprit, status, error } = verdictOn(step, invocations);
  const call = readInput(step);
  const deeds = invocations
    .slice(0, Math.max(culprit, 0))
    .flatMap((one) => achievements(one, call, step.output));

  const failed = invocations[culprit];
  if (!failed || isInlineCode(failed) || (status === "unknown" && step.ok && !checkOf(failed))) return deeds;
  const line = error?.line ?? errorLine(step.output);
  const failure = { command: commandOf(failed), line: line && clip(line, LONGEST_ERROR) };
  return [...deeds, { kind: "failure", ...failure, is_check: checkOf(failed) !== undefined }];
}

/** The files that a step's calls write to, as the calls spell them. */
export function filesEditedBy(step: Step, invocations: readonly Invocation[]): string[] {
  const editing = invocations.filter((invocation) => roleOf(invocation) === "edits");
  const patched = editing.length > 0 ? readInput(step).patched : [];
  return editing.flatMap((invocation) =>
    editedFiles(invocation, patched)
      .map((file) => (invocation.folder && !file.startsWith("/") ? `${invocation.folder}/${file}` : file))
      .filter((file) => !isShell(invocation) || !(SCRATCH_FILE.test(file) || /[$*{]/.test(file))),
  );
}

/** The line by which git reports a commit that the step made. */
export function commitIn(step: Step): string | undefined {
  const line = COMMIT.exec(step.output)?.[0];
  const commits = ({ program, args }: Invocation): boolean => program === "git" && args.includes("commit");
  return line && readCall(step).some(commits) ? clip(line, LONGEST_ERROR) : undefined;
}

function readInput({ input }: Step): CallInput {
  const given = typeof input === "string" ? input : JSON.stringify(input ?? {});
  return {
    detail: given.slice(0, LONGEST_DETAIL).replaceAll("\\n", " "),
    patched: [...given.matchAll(PATCHED_FILE)].map((match) => match[1] ?? ""),
  };
}

function achievements(invocation: Invocation, { detail, patched }: CallInput, output: string): Deed[] {
  const role = roleOf(invocation);
  if (role === "looks" || isLookup(invocation) || invocation.program === "cd") return [];
  if (role === "edits") {
    return editedFiles(invocation, patched)
      .filter((file) => !SCRATCH_FILE.test(file) || !isShell(invocation))
      .map((file) => ({ kind: "edit", file, content: detail }));
  }
  const command = commandOf(invocation);
  const purpose = checkOf(invocation);
  if (purpose) return [{ kind: "check", command, purpose }];
  return [{ kind: "action", command, detail: `${detail} ${output.slice(0, LONGEST_ERROR)}` }];
}

function editedFiles({ writes, program, args, settings }: Invocation, patched: string[]): string[] {
  const named = settings.file ?? settings.filename ?? settings.filePath ?? settings.notebook_path;
  const inPlace = /^(?:sed|perl|tee)$/.test(program) ? args.slice(-1) : [];
  return [patched, writes, named ? [named] : inPlace].find((files) => files.length > 0) ?? [];
}

function checkOf(invocation: Invocation): string | undefined {
  if (invocation.program === "git" || isLookup(invocation)) return undefined;
  const purpose = purposeOf(invocation);
  return purpose && CHECKING.test(purpose) ? purpose : undefined;
}

function commandOf(invocation: Invocation): string {
  const written = isShell(invocation) ? invocation.words.join(" ") : invocation.program;
  return clip(written.split("\n", 1).join(""), LONGEST_COMMAND);
}

function errorLine(output: string): string | undefined {
  const report = classifyError(output);
  const lines = report.lines();
  return (
    lines.find((line) => classifyError(line).shows("code_fault")) ?? report.unknown()?.line ?? lines.at(-1)
  );
}

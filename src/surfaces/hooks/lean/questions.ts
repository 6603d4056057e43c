import { relative, resolve, sep } from "node:path";
import { realPath } from "../../../adapters/environment/folders.ts";
import { findRepository } from "../../../adapters/environment/repository.ts";
import { fieldsOf, stringOf } from "../../../adapters/transcripts/json/fields.ts";
import type { Step, ToolCall } from "../../../core/records/run.ts";
import { BRIEFING_TOKENS } from "../../../evolution/guidance/compose-briefing.ts";
import type { Question } from "../../../evolution/guidance/guide.ts";
import { readStep } from "../../../experience/briefing/read-step.ts";
import { DEVIATIONS_TO_WITHHOLD } from "../../../experience/select-lessons.ts";
import { readCall } from "../../../reflection/calls/read-call.ts";
import { fitToKeep } from "./capture.ts";
import type { Session } from "./session.ts";

/** Hosts cut what a hook says at about 2,500 tokens. */
const LARGEST_BUDGET = 2400;
const PROMPT_SHARE = 0.5;
/** In a longer text, any lesson's words can be found. */
const LONGEST_QUERY = 4000;
const PATCHED_FILE = /^\*\*\* (?:Update|Add|Delete) File: (.+?)\r?$/gm;
const EDITS = /edit|write|replace|patch|delete/i;

export function aboutContext({ log }: Session): Question {
  return { about: "context", max_tokens: budget(), earlier: log.relevant() };
}

export function aboutPrompt({ log }: Session, prompt: string): Question[] {
  const max_tokens = Math.ceil(budget() * PROMPT_SHARE);
  const query = fitToKeep(prompt, LONGEST_QUERY);
  return query === "" ? [] : [{ about: "context", query, max_tokens, in_view: [...new Set(log.inView())] }];
}

export function aboutCall(
  session: Session,
  call: ToolCall,
  can: { can_deny: boolean; can_advise: boolean },
): Question[] {
  const files = can.can_advise ? editedFiles(call, session.cwd) : [];
  const edit: Question[] =
    files.length > 0 ? [{ about: "edit", files, in_view: session.log.inView("edit") }] : [];
  return [{ about: "call", call, ...can }, ...edit];
}

/** The store hears of deviations only when the turn ends. Until then, an error that keeps coming back stands for them. */
export function aboutResult({ log }: Session, step: Step): Question[] {
  if (step.aborted || step.output.trim() === "" || (step.ok && !readStep(step).error)) return [];
  const shown = log.inView("failure");
  const in_view = shown.filter(
    (id) => shown.filter((other) => other === id).length >= DEVIATIONS_TO_WITHHOLD,
  );
  return [{ about: "failure", error: fitToKeep(step.output, LONGEST_QUERY), in_view }];
}

function budget(): number {
  const chosen = Math.floor(Number(process.env.HARDWON_BRIEFING_TOKENS));
  return chosen > 0 ? Math.min(chosen, LARGEST_BUDGET) : BRIEFING_TOKENS;
}

/** As recorded changes spell them: from the repository's top. */
function editedFiles(call: ToolCall, cwd: string): string[] {
  const { file_path, notebook_path, path, command, input, patch } = fieldsOf(call.input);
  const script = stringOf(call.input, command, input, patch) ?? "";
  const files = [
    ...(EDITS.test(call.tool) ? [stringOf(file_path, notebook_path, path)] : []),
    ...[...script.matchAll(PATCHED_FILE)].map((match) => match[1]),
    ...(script.includes(">") && !EDITS.test(call.tool) ? readCall(call).flatMap(({ writes }) => writes) : []),
  ].filter((file) => file !== undefined);
  if (files.length === 0) return [];
  const top = findRepository(realPath(cwd))?.top;
  const paths = new Set(files.map((file) => realPath(resolve(cwd, file))));
  return [...paths].map((path) => (top && path.startsWith(top + sep) ? relative(top, path) : path));
}

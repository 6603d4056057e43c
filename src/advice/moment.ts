import { diagnosticsOf, readCall, verdictOn } from "../calls/index.ts";
import { fieldsOf, stringOf } from "../core/fields.ts";
import { BRIEFING_TOKENS, type Guidance, type Occasion } from "../core/records/delivery.ts";
import type { Step, ToolCall } from "../core/records/run.ts";
import type { SessionNote } from "../core/records/session-note.ts";
import { fitToKeep } from "../screening/index.ts";
import { estimateTokens } from "../text/index.ts";
import { advise } from "./advise.ts";
import type { Ask, Knowledge } from "./ask.ts";
import { DEVIATIONS_TO_WITHHOLD, type Obstacle } from "./select/select-lessons.ts";
import { callNote, saidIn } from "./session-so-far.ts";

const PROMPT_SHARE = 0.5;
/** In a longer text, any lesson's words can be found. */
const LONGEST_TEXT = 4000;
const LONGEST_OUTPUT = 16_000;
const PATCHED_FILE = /^\*\*\* (?:Update|Add|Delete) File: (.+?)\r?$/gm;
const EDITS = /edit|write|replace|patch|delete/i;

/** A point in a session at which an agent can be told something. */
export type Moment =
  | { moment: "start" }
  | { moment: "prompt"; prompt: string }
  | ({ moment: "before_call" } & ToolCall)
  | ({ moment: "after_call" } & Pick<Step, "tool" | "input" | "output" | "ok">);

/** What a session has been told, and how its host lets it be told more. */
export interface Listener {
  /** What its present context holds. */
  told: { occasion: Occasion; ids: string[] }[];
  /** The ids that it was shown for something that it did, in any context. */
  earlier?: string[] | undefined;
  /** The ids that it was given before this very call. */
  cautioned?: string[] | undefined;
  /** What `notesOn` gave for its earlier moments, for a reader that can't see where the caller keeps them. */
  notes?: SessionNote[] | undefined;
  /** The host can only deny a call before it runs, so cautions follow the call. */
  cautions_late?: boolean | undefined;
  /** Its context was lost, so a briefing is due at any moment. */
  unbriefed?: boolean | undefined;
  briefing_tokens?: number | undefined;
  /** The files that the call edits, where the caller knows better how the repository spells them. */
  files?: string[] | undefined;
}

/** A lesson or a precedent that matched, and what stands in its way. */
export interface Blocked {
  lesson: { id: string; title: string };
  obstacles: Obstacle[];
}

/** What to ask at a moment, in the order in which the answers are given. */
export function asksAt(moment: Moment, listener: Listener): Ask[] {
  const { earlier, unbriefed, briefing_tokens = BRIEFING_TOKENS, cautions_late = false } = listener;
  const briefing: Ask = { about: "context", max_tokens: briefing_tokens, earlier };
  const due = unbriefed ? [briefing] : [];
  switch (moment.moment) {
    case "start":
      return [briefing];
    case "prompt": {
      const query = fitToKeep(moment.prompt, LONGEST_TEXT);
      const max_tokens = Math.ceil(briefing_tokens * PROMPT_SHARE);
      return query === ""
        ? due
        : [{ about: "context", query, max_tokens, in_view: inView(listener) }, ...due];
    }
    case "before_call":
      return aboutCall(moment, listener, { can_deny: true, can_advise: !cautions_late });
    case "after_call": {
      const late = cautions_late ? aboutCall(moment, listener, { can_deny: false, can_advise: true }) : [];
      const failed = callNote(moment, "");
      const repeat: Ask[] = failed.error === null ? [] : [{ about: "repeat", failed }];
      return [...late, ...aboutResult(moment, listener), ...repeat, ...due];
    }
  }
}

/**
 * Puts a moment's asks to `advise` in turn, and gives what there is to say or to record. Nothing is said twice, and
 * a denial is said alone. Given `max_tokens`, the asks share it in place of their own budgets.
 */
export async function adviseInTurn(
  knowledge: Knowledge,
  asks: readonly Ask[],
  max_tokens?: number,
): Promise<{ guidance: Guidance[]; blocked: Blocked[] }> {
  const answers: Guidance[] = [];
  const blocked: Blocked[] = [];
  for (const ask of asks) {
    const said = answers.flatMap(({ items }) => items.map(({ id }) => id));
    const spent = answers.length === 0 ? 0 : estimateTokens(`${textOf(answers)}\n\n`);
    const { guidance, ...advice } = await advise(knowledge, {
      ...ask,
      ...(ask.about === "context" && { in_view: [...(ask.in_view ?? []), ...said] }),
      ...(max_tokens !== undefined && { max_tokens: max_tokens - spent }),
    });
    if (guidance.occasion === "denial") return { guidance: [guidance], blocked: advice.blocked };
    blocked.push(
      ...advice.blocked,
      ...advice.withheld.map(({ obstacles = [], ...lesson }) => ({ lesson, obstacles })),
    );
    // Where a failure's best lesson has just been given as a caution, the runner-up doesn't take its place.
    if (guidance.items.some(({ id }) => said.includes(id))) continue;
    if (
      guidance.text !== "" ||
      guidance.offers.length > 0 ||
      guidance.held_out ||
      (ask.about === "failure" && ask.problem)
    )
      answers.push(guidance);
  }
  return { guidance: answers, blocked };
}

/** What later advice in the session needs to know of a moment. Hooks keep these in a log, and the store in a table. */
export function notesOn(moment: Moment, at: string): SessionNote[] {
  if (moment.moment === "prompt") return saidIn(moment.prompt, at);
  return moment.moment === "after_call" ? [callNote(moment, at)] : [];
}

/** All that a moment's answers say, as one text. */
export function textOf(answers: readonly Pick<Guidance, "text">[]): string {
  return answers.flatMap(({ text }) => text || []).join("\n\n");
}

/** The files that a call edits, as the call spells them. */
export function editedFiles(call: ToolCall): string[] {
  const { file_path, filePath, notebook_path, path, command, input, patch, patchText } = fieldsOf(call.input);
  const script = stringOf(call.input, command, input, patch, patchText) ?? "";
  const isEdit = EDITS.test(call.tool);
  return [
    ...(isEdit ? [stringOf(file_path, filePath, notebook_path, path)] : []),
    ...[...script.matchAll(PATCHED_FILE)].map((match) => match[1]),
    ...(script.includes(">") && !isEdit ? readCall(call).flatMap(({ writes }) => writes) : []),
  ].filter((file) => file !== undefined);
}

function aboutCall(
  { tool, input }: ToolCall,
  listener: Listener,
  can: { can_deny: boolean; can_advise: boolean },
): Ask[] {
  const call = { tool, input };
  const files = can.can_advise ? (listener.files ?? editedFiles(call)) : [];
  const edit: Ask[] = files.length > 0 ? [{ about: "edit", files, in_view: inView(listener) }] : [];
  return [{ about: "call", call, ...can }, ...edit];
}

/**
 * A call that reports success can still have failed, behind a pipe. The store hears of deviations only when the turn
 * ends, so until then an error that keeps coming back stands for them.
 */
function aboutResult(step: Moment & { moment: "after_call" }, listener: Listener): Ask[] {
  if (step.output.trim() === "") return [];
  const problem = verdictOn(step, readCall(step)).error !== undefined;
  if (step.ok && !problem && diagnosticsOf(step).length === 0) return [];
  // Masked and cut as a stored step is, so that the same error has the same key.
  const diagnostics = diagnosticsOf({ ...step, output: fitToKeep(step.output, LONGEST_OUTPUT) });
  const failed = {
    call: { tool: step.tool, input: step.input },
    diagnostics,
    seen: inView(listener, "failure"),
  };
  const shown = inView(listener, "failure");
  const spent = shown.filter((id) => shown.filter((other) => other === id).length >= DEVIATIONS_TO_WITHHOLD);
  const in_view = [...spent, ...(listener.cautioned ?? [])];
  return [{ about: "failure", error: fitToKeep(step.output, LONGEST_TEXT), problem, in_view, failed }];
}

/** Each id once for each time that it was shown. */
function inView({ told }: Listener, occasion?: Occasion): string[] {
  return told.flatMap((each) => (occasion === undefined || each.occasion === occasion ? each.ids : []));
}

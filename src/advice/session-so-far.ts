import { holdsPhrases, type Invocation, readCall, roleOf, tokensOf, verdictOn } from "../calls/index.ts";
import { digest } from "../core/digest.ts";
import type { CallPattern } from "../core/records/lesson-content.ts";
import { SHELL_TOOL, type Step } from "../core/records/run.ts";
import type { CallNote, SaidNote, SessionNote } from "../core/records/session-note.ts";
import { ownProse } from "../memory/index.ts";
import { maskSecrets } from "../screening/index.ts";
import { FOR_NOW, PROHIBITS, RULES_OUT } from "../text/index.ts";
import { writtenTrigger } from "./match/written-trigger.ts";

/** A longer message is a plan or a pasted document. */
const LONGEST_MESSAGE = 1500;
const LONGEST_COMMAND = 300;
const MOST_COMMANDS = 12;
const TELLING_END = 2000;
const QUESTION = /[?？]\W*$/;
/** "`npm test` fails" and "it does not run `make`" speak against a command too, and order nothing. */
const CONDITION = /\b(?:always|only|before)\b/i;

/** A person's own sentences that forbid a command, or that ask for one and so may lift an earlier ban. */
export function saidIn(message: string, at: string): SaidNote[] {
  if (message.length > LONGEST_MESSAGE) return [];
  return ownProse(maskSecrets(message).replaceAll("’", "'"))
    .filter((title) => {
      const { calls, remedies = [] } = writtenTrigger({ kind: "rule", title });
      if (calls.length === 0) return remedies.length > 0;
      const isForeign = RULES_OUT.test(title) || /[\u3040-\ud7af]/.test(title);
      const isOrder = isForeign || PROHIBITS.test(title) || CONDITION.test(title);
      return isOrder && !QUESTION.test(title) && !FOR_NOW.test(title);
    })
    .map((text) => ({ type: "said", at, text }));
}

/** A failure behind a pipe counts. Errors that differ only in their numbers are the same. */
export function callNote(step: Step, at: string): CallNote {
  const invocations = readCall(step);
  const { status, culprit } = verdictOn(step, invocations);
  const failed = !step.ok || status === "failed" || status === "ran";
  const worked = failed ? invocations.slice(0, Math.max(culprit, 0)) : invocations;
  return {
    type: "call",
    at,
    call: shortDigest([step.tool, step.tool === SHELL_TOOL ? Object(step.input).command : step.input]),
    error: failed ? shortDigest(step.output.slice(-TELLING_END).replace(/[\d\s]+/g, "")) : null,
    worked: worked
      .filter((invocation) => roleOf(invocation) !== "looks")
      .slice(0, MOST_COMMANDS)
      .map(blurredCommand),
  };
}

/** Whether a command that fits the pattern has worked in one of these calls. */
export function hasRun({ program, has, lacks }: CallPattern, calls: readonly CallNote[]): boolean {
  const opening = `${blur(program)} `;
  const phrases = { has: has.map(blur), lacks: lacks.map(blur) };
  return calls.some(({ worked }) =>
    worked.some(
      (command) => command.startsWith(opening) && holdsPhrases(phrases, command.split(" ").slice(1)),
    ),
  );
}

/** Two accounts of one session as one, oldest first. What both hold counts once. */
export function joinNotes<Note extends SessionNote>(
  told: readonly Note[],
  recorded: readonly Note[],
): Note[] {
  const keyOf = (note: SessionNote): string =>
    note.type === "said" ? note.text : `${note.call} ${note.error === null}`;
  const unmatched = new Map<string, number>();
  for (const note of told) unmatched.set(keyOf(note), (unmatched.get(keyOf(note)) ?? 0) + 1);
  const untold = recorded.filter((note) => {
    const twins = unmatched.get(keyOf(note)) ?? 0;
    unmatched.set(keyOf(note), twins - 1);
    return twins <= 0;
  });
  return [...untold, ...told].sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
}

function blurredCommand(invocation: Invocation): string {
  return blur(maskSecrets([invocation.program, ...tokensOf(invocation)].join(" ").slice(0, LONGEST_COMMAND)));
}

/** Spaces and `=` stay, so a pattern blurred in the same way fits as it did before. */
function blur(text: string): string {
  return text.replace(/[^ =]+/g, (word) => digest(word).slice(0, 5));
}

function shortDigest(value: unknown): string {
  return digest(value).slice(0, 12);
}

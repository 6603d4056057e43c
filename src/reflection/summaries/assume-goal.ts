import * as cues from "./cues.ts";
import type { Ledger } from "./ledger.ts";
import { planOf } from "./read-plan.ts";
import { quoteOf } from "./read-step.ts";
import { sentencesIn } from "./sentences.ts";
import type { Turn } from "./turns.ts";

/**
 * Where no one stated a goal, the session's opening stands in for it: a question, a fault that was reported, or
 * what the agent set out to do. Its plan, the last ticket that it read or its last resolve says what that came to.
 */
export function assumeGoal(ledger: Ledger, turns: readonly Turn[]): void {
  noteOpening(ledger, turns);
  const isAsked = turns.some(({ voice }) => voice === "user");
  if (!notePlannedChange(ledger, turns) && !noteLastTicket(ledger, turns) && !isAsked)
    noteLastResolve(ledger, turns);
}

function noteOpening(ledger: Ledger, turns: readonly Turn[]): void {
  for (const turn of turns) {
    if (turn.voice === "tool") continue;
    const signs = turn.voice === "user" ? [cues.QUESTION, cues.FAILURE] : [cues.INTENT];
    const opening = sentencesIn(turn.text).find(({ gist }) => signs.some((cue) => cue.test(gist)));
    if (!opening) continue;
    ledger.note("goal", turn.memory, opening.quote);
    ledger.close(
      turn.memory,
      ledger.openWith("need next_step").filter(({ subject }) => subject === opening.quote),
    );
    return;
  }
}

/** A plan often begins with reading and looking around, so its first change says what it is for. */
function notePlannedChange(ledger: Ledger, turns: readonly Turn[]): boolean {
  for (const turn of turns) {
    if (turn.voice !== "tool") continue;
    const change = planOf(turn.step)?.find(({ text }) => cues.CHANGING_VERB.test(text));
    if (!change) continue;
    ledger.note("goal", turn.memory, quoteOf(turn, change.text), { text: change.text });
    return true;
  }
  return false;
}

function noteLastTicket(ledger: Ledger, turns: readonly Turn[]): boolean {
  const ticket = ledger.notesOf("titles").at(-1);
  const source = turns.find(({ memory }) => memory.id === ticket?.anchors[0]?.memory_id)?.memory;
  if (!ticket || !source) return false;
  const text = `Last looked at: #${ticket.key} ${ticket.text}`;
  ledger.note("goal", source, ticket.text, { text, anchors: ticket.anchors });
  return true;
}

/** An agent says "let me" of its next call, and "I'll" of a piece of work. */
function noteLastResolve(ledger: Ledger, turns: readonly Turn[]): void {
  for (const turn of turns.toReversed()) {
    if (turn.voice !== "agent") continue;
    const resolve = sentencesIn(turn.text).findLast(({ gist }) => /^I(?:'ll| will) /.test(gist));
    if (!resolve) continue;
    ledger.note("goal", turn.memory, resolve.quote);
    return;
  }
}

import { MAKING_VERB } from "./cues.ts";
import { type Deed, deedsOf } from "./deeds.ts";
import { type Evidence, evidenceOf, verdictOf } from "./evidence.ts";
import type { Ledger } from "./ledger.ts";
import { readAgentMessage } from "./read-agent-message.ts";
import { planOf, readPlan } from "./read-plan.ts";
import { readStep } from "./read-step.ts";
import { readTicket } from "./read-ticket.ts";
import { readUserMessage } from "./read-user-message.ts";
import { gistOf } from "./sentences.ts";
import { filesIn } from "./settles.ts";
import { sharedTerms, topicOf } from "./topic.ts";
import type { Turn } from "./turns.ts";

/** Reads one turn by rules: first what it shows to be done, then what it adds. */
export function readTurn(ledger: Ledger, turn: Turn): void {
  if (turn.voice === "tool") {
    const plan = planOf(turn.step);
    if (plan) {
      readPlan(ledger, turn, plan);
      return;
    }
    readTicket(ledger, turn);
  }
  const deeds: Deed[] = turn.voice === "tool" ? deedsOf(turn.step) : [];
  for (const evidence of evidenceOf(turn, deeds)) weigh(ledger, turn, evidence);

  if (turn.voice === "tool") readStep(ledger, turn, deeds);
  else if (turn.voice === "user") readUserMessage(ledger, turn);
  else readAgentMessage(ledger, turn);

  for (const verdict of verdictOf(turn)) {
    ledger.close(turn.memory, [...ledger.openWith(`source ${turn.memory.id}`), ...ledger.settledBy(verdict)]);
  }
}

function weigh(ledger: Ledger, { memory }: Turn, evidence: Evidence): void {
  // Any command may be a mere look around, so only one that bears on the announced step ends it.
  const done = evidence.kind === "action" ? topicOf(evidence.command) : undefined;
  const announced = ledger.openWith("need next_step");
  ledger.close(
    memory,
    announced.filter(({ subject }) => !done || sharedTerms(topicOf(subject), done) > 0),
  );
  const settled = ledger.settledBy(evidence);
  ledger.close(memory, settled);
  // A build that is brought to pass is work, with or without an edit. Tests can pass on a second try by chance.
  const mended =
    evidence.kind === "check" &&
    evidence.purpose === "build" &&
    settled.some(({ handle }) => handle !== undefined);

  // Evidence that names no item speaks of the request in hand: "that works", or a change and then a passing check.
  const { focus } = ledger.bookmark;
  const inHand = focus ? ledger.openWith(`id ${focus.id}`) : [];
  if (evidence.kind === "edit" && focus && settled.length === 0) focus.edited = true;
  if (evidence.kind === "check" && (focus?.edited || mended)) {
    const isMeant = (subject: string): boolean => focus?.edited || MAKING_VERB.test(gistOf(subject));
    ledger.close(
      memory,
      inHand.filter(
        ({ need, subject }) => need === "change" && filesIn(subject).length === 0 && isMeant(subject),
      ),
    );
  }
  if (evidence.kind === "word" && topicOf(evidence.text).length === 0) {
    ledger.close(memory, [...inHand, ...ledger.openWith("claim")]);
  }
}

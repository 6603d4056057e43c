import * as cues from "./cues.ts";
import type { Ledger } from "./ledger.ts";
import { awaited, isDecided, isLeftToDo, noteOutcomes } from "./read-sentence.ts";
import { type Sentence, sentencesIn } from "./sentences.ts";
import { topicOfItem } from "./settles.ts";
import { coverage, topicOf } from "./topic.ts";
import type { MessageTurn } from "./turns.ts";

/** An agent answers questions, decides, reports and announces. It sets no constraint, and its word closes no task. */
export function readAgentMessage(ledger: Ledger, turn: MessageTurn): void {
  const { memory } = turn;
  const sentences = sentencesIn(turn.text);
  const last = sentences.at(-1);
  const isUnderWay = last !== undefined && cues.INTENT.test(last.gist);
  const choosesItsWork = !ledger.bookmark.focus && !ledger.has("titles");
  const onlyPromises = isUnderWay && sentences.length <= 2;
  ledger.close(memory, ledger.openWith("need next_step"));
  if (!onlyPromises) ledger.close(memory, ledger.openWith("need answer"));

  for (const sentence of sentences) {
    const { quote, gist } = sentence;
    if (isDecided(gist)) ledger.note("decisions", memory, quote);
    if (choosesItsWork && cues.UNDERTAKING.test(gist)) ledger.note("goal", memory, quote);
    noteOutcomes(ledger, turn, sentence);
    if (isLeftToDo(sentence)) {
      // In the midst of work, what is still to do is the very next thing that the agent does.
      if (!isUnderWay && !isKnown(ledger, quote)) ledger.raise(memory, quote, awaited(quote));
    } else if (!/\?$|n't\b|\b(?:not|if|once|when|until|whether)\b/i.test(gist) && !cues.INTENT.test(gist)) {
      doubtClaim(ledger, turn, sentence, isUnderWay);
    }
  }
  if (isUnderWay && !isDecided(last.gist) && !isKnown(ledger, last.quote)) {
    const need = cues.POSTPONED.test(last.gist) ? awaited(last.quote).need : "next_step";
    ledger.raise(memory, last.quote, {
      need,
      subject: last.quote,
      text: `Was about to: ${last.quote.replace(/:$/, "")}`,
    });
  }
}

/** Something said to be done is open, unless the session has work or a passing check to show for it. */
function doubtClaim(ledger: Ledger, { memory }: MessageTurn, sentence: Sentence, isUnderWay: boolean): void {
  const { quote, gist } = sentence;
  const text = `Claimed, not shown: ${quote}`;
  const { passing, worked, feats } = ledger.bookmark;
  const isUnproven = Object.entries(cues.FEATS).some(
    ([name, { claim }]) => claim.test(gist) && !feats.includes(name),
  );
  if (cues.CHECKS_PASS.test(gist)) {
    if (!passing && !ledger.awaits("check"))
      ledger.raise(memory, quote, { need: "check", subject: quote, text });
  } else if (cues.CLAIM.test(gist) && (!worked || isUnproven) && !isUnderWay && !isKnown(ledger, quote)) {
    if (topicOf(quote).length > 0)
      ledger.raise(memory, quote, { need: isUnproven ? "action" : "change", subject: quote, text });
  }
}

function isKnown(ledger: Ledger, quote: string): boolean {
  const topic = topicOf(quote);
  return ledger.openAbout(topic).some((item) => {
    const other = topicOfItem(item);
    return Math.max(coverage(topic, other), coverage(other, topic)) > 0.6;
  });
}

import type { Awaited } from "../../core/records/summary.ts";
import * as cues from "./cues.ts";
import type { Ledger } from "./ledger.ts";
import { gistOf, type Sentence } from "./sentences.ts";
import { topicOf } from "./topic.ts";
import type { MessageTurn } from "./turns.ts";

const LEAST_FINDING = 4;
const ASKS_FOR_CHECK =
  /\b(?:re-?run|run|fix|get|make)\b.{0,60}\b(?:tests?|suite|specs?|build|CI|lint(?:er)?|type ?check)\b/i;
const ASKS_FOR_BUILD =
  /\b(?:(?:re)?build|compile|lint) (?:it|this|everything|the (?:app|project|code|site|package))(?: again| please)?\W*$/i;

/** What an item worded like this is waiting for. */
export function awaited(subject: string): Awaited {
  const gist = gistOf(subject);
  const verb = cues.REQUEST.exec(gist)?.[1] ?? cues.ANY_VERB.exec(gist)?.[0] ?? "";
  if (ASKS_FOR_CHECK.test(gist) || ASKS_FOR_BUILD.test(gist) || cues.CHECKS_PASS.test(gist))
    return { need: "check", subject };
  if (cues.ANSWERED_VERB.test(verb) && !cues.LEFT_TO_DO.test(gist)) return { need: "answer", subject };
  return { need: cues.ACTING_VERB.test(verb) ? "action" : "change", subject };
}

export function isDecided(gist: string): boolean {
  return cues.DECISION.test(gist) && !cues.UNDECIDED.test(gist) && !gist.endsWith("?");
}

export function isLeftToDo({ gist, heading = "" }: Sentence): boolean {
  if (cues.LIST_OF_OPEN.test(heading)) return true;
  return cues.LEFT_TO_DO.test(gist) && !cues.NOTHING_LEFT.test(gist) && !gist.endsWith(":");
}

/** Notes a failure or an artefact that either side tells of. */
export function noteOutcomes(
  ledger: Ledger,
  { memory, voice }: MessageTurn,
  { quote, gist }: Sentence,
): void {
  const isPlanned = cues.INTENT.test(gist) || cues.REQUEST.test(gist) || gist.endsWith("?");
  if (isPlanned) return;
  // In the midst of work, an agent's "some tests are failing" only repeats the step before it.
  const isRemark = voice === "agent" && ledger.bookmark.worked && topicOf(gist).length < LEAST_FINDING;
  if (cues.FAILURE.test(gist) && !cues.NOT_A_FAILURE.test(gist) && !isRemark)
    ledger.note("failures", memory, quote);
  else if (cues.REFERENCE.test(gist)) ledger.note("artefacts", memory, quote);
  else if (cues.MADE.test(gist) && !(voice === "agent" && ledger.bookmark.worked)) {
    if (quote.search(cues.ARTEFACT) >= 0) ledger.note("artefacts", memory, quote);
  }
}

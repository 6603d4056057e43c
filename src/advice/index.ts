// What an agent is told: match, select and word. It writes nothing.

export { type Advice, advise, roomIn, withoutTrials } from "./advise.ts";
export type { Ask, Knowledge } from "./ask.ts";
export { followsAdvice, matchCall } from "./match/match-call.ts";
export { matchQuery } from "./match/match-query.ts";
export { firesOn, type Probe, probeOf } from "./match/probes.ts";
export { meaningOf } from "./match/resemblance.ts";
export { writtenTrigger } from "./match/written-trigger.ts";
export {
  adviseInTurn,
  asksAt,
  type Blocked,
  editedFiles,
  type Listener,
  type Moment,
  notesOn,
  textOf,
} from "./moment.ts";
export { standingOf } from "./precedents/choose-precedents.ts";
export {
  addedWords,
  changedLines,
  isSuppression,
  kindsOfFile,
  sessionCount,
  sessionsByWord,
  suppresses,
  withoutParameters,
} from "./precedents/compare-fixes.ts";
export { wordPrecedent } from "./precedents/word-precedent.ts";
export { factsNeededBy } from "./select/cited-files.ts";
export { EVERYONE } from "./select/reach.ts";
export { type Applicable, offerOf, type Selection } from "./select/select-lessons.ts";
export { callNote, joinNotes, saidIn } from "./session-so-far.ts";
export { attributionOf } from "./sources/about-user.ts";
export { factNeededBy, knowHowIn, knowHowWithStatus } from "./sources/know-how.ts";
export { wordLesson } from "./sources/lessons.ts";
export { keepsFailing, saidAgainst } from "./sources/this-session.ts";

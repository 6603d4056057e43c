// What an agent is told: match, select and render. It writes nothing.

export { BRIEFING_TOKENS, composeBriefing, roomIn } from "./compose-briefing.ts";
export { guide, type Question } from "./guide.ts";
export type { Knowledge } from "./knowledge.ts";
export { CALL_CUES, type Cues, ERROR_CUES } from "./match/cues.ts";
export { firesOn } from "./match/fires-on.ts";
export { followsAdvice, matchCall } from "./match/match-call.ts";
export { matchQuery } from "./match/match-query.ts";
export { meaningOf } from "./match/resemblance.ts";
export { writtenTrigger } from "./match/written-trigger.ts";
export { adviceOf } from "./render/advice-of.ts";
export { describeContent } from "./render/describe-content.ts";
export { wordLesson } from "./render/word-lesson.ts";
export { LONGEST_QUERY, offerOf } from "./select/choose.ts";
export type { Audience } from "./select/reach.ts";
export {
  type Applicable,
  DEFAULT_LIMIT,
  DEVIATIONS_TO_WITHHOLD,
  matchLessons,
  type Selection,
  selectLessons,
} from "./select/select-lessons.ts";

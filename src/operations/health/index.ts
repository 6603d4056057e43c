export { diagnose } from "./diagnose.ts";
export { healthReport } from "./health-report.ts";
export { lessonEffects } from "./lesson-effects.ts";
export { lessonHistory } from "./lesson-history.ts";

export { lessonEdit } from "./lesson-edit.ts";
export { lessonEvaluate } from "./lesson-evaluate.ts";
export { lessonGet } from "./lesson-get.ts";
export { lessonList } from "./lesson-list.ts";
export { lessonPropose } from "./lesson-propose.ts";
export { lessonShare } from "./lesson-share.ts";
export {
  lessonApprove,
  lessonConfirm,
  lessonPromote,
  lessonReject,
  lessonRestore,
  lessonRollback,
} from "./lesson-steps.ts";
export { reviewQueue } from "./review-queue.ts";

export { briefing } from "./briefing.ts";
export { deliveryList } from "./delivery-list.ts";
export { lessonEnforce, lessonPin } from "./lesson-marks.ts";
export { sessionGuide } from "./session-guide.ts";
export { sessionRecord } from "./session-record.ts";

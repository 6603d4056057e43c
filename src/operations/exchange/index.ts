export { jobReport } from "./job-report.ts";
export { lessonCheck } from "./lesson-check.ts";
export { lessonExport } from "./lesson-export.ts";
export { lessonImport } from "./lesson-import.ts";
export { memoryImport } from "./memory-import.ts";

export { codeArchaeology } from "./code-archaeology.ts";
export { codeChangeRecord } from "./code-change-record.ts";

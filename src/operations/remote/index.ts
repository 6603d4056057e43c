export { conditionKeys } from "./condition-keys.ts";
export { runRecord } from "./run-record.ts";

export { taskPlan } from "./task-plan.ts";
export { taskRecord } from "./task-record.ts";

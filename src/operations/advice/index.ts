export { actionCheck } from "./action-check.ts";
export { outcomeReport } from "./outcome-report.ts";
export { playbookRecall } from "./playbook-recall.ts";
export { playbookSave } from "./playbook-save.ts";

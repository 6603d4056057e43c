export { auditLog } from "./audit-log.ts";
export { policySet } from "./policy-set.ts";
export { selfCheck } from "./self-check.ts";
export { storeTotals } from "./store-totals.ts";

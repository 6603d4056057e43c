export { auditLog } from "./audit-log.ts";
export { policySet } from "./policy-set.ts";

import type { DumpBatch } from "../../../core/ports/transfer.ts";
import { SqlAuditRecords } from "../records/audit.ts";
import { query } from "../search/statements.ts";
import type { SqlScope } from "../sql-scope.ts";
import type { RowLoader } from "./row-loader.ts";

/** What an administrator does to a new tenant before anyone uses it. */
const SETTING_UP = ["token_created", "token_revoked", "policy_set"];

/** Whether the tenant has a past that a restore would cover up. */
export async function isInUse(scope: SqlScope): Promise<boolean> {
  for (const table of ["memories", "runs", "lessons"]) {
    const rows = await query(scope, `select 1 as found from ${table} where tenant = ? limit 1`, [
      scope.tenant,
    ]);
    if (rows.length > 0) return true;
  }
  const audit = new SqlAuditRecords(scope);
  const events = await audit.list({});
  return events.some(({ action }) => !SETTING_UP.includes(action)) || (await audit.firstBreak()) !== null;
}

/**
 * Makes an unused tenant the dumped one, except that its policy can't be loosened. The dump's audit chain
 * stays as it is, and the events of setting the tenant up are linked to its end.
 */
export async function restore(
  scope: SqlScope,
  batches: AsyncIterable<DumpBatch>,
  loader: RowLoader,
): Promise<void> {
  const settingUp = await new SqlAuditRecords(scope).list({});
  await query(scope, "delete from audit_events where tenant = ?", [scope.tenant]);
  await query(scope, `delete from state where tenant = ? and not (name = 'policy' and value = '"team"')`, [
    scope.tenant,
  ]);
  for await (const batch of batches) await loader.load(batch);
  for (const { actor, at, action, subject_id, payload } of settingUp) {
    await new SqlAuditRecords({ ...scope, actor }).append({ at, action, subject_id, payload: payload ?? {} });
  }
}

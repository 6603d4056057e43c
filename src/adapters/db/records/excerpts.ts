import { digest } from "../../../core/digest.ts";
import type { ExcerptRecords } from "../../../core/ports/run-records.ts";
import type { History, NewExcerpt } from "../../../core/records/excerpt.ts";
import type { Owner } from "../../../core/records/owner.ts";
import { readHistory } from "../read-history.ts";
import { SqlRecords } from "../sql-scope.ts";
import { query, withRows } from "../statements.ts";

const SLOT = "tenant, session_id, project_id, user_id, kind, slot";
const CONTENT = ["actor", "memory_id", "observation_date", "terms", "details", "text"];

export class SqlExcerptRecords extends SqlRecords implements ExcerptRecords {
  async put(excerpts: readonly NewExcerpt[]): Promise<void> {
    const { tenant, actor } = this.scope;
    const rows = excerpts.map(({ session_id, project_id, user_id, kind, slot, terms, details, ...rest }) => [
      ...[tenant, session_id ?? "", project_id ?? "", user_id ?? "", kind, digest(slot).slice(0, 16)],
      ...[actor, rest.memory_id, rest.observation_date, terms ? ` ${terms.join(" ")} ` : ""],
      ...[details ? JSON.stringify(details) : "", rest.text],
    ]);
    await withRows(
      this.scope,
      rows,
      (values) => `insert into excerpts (${SLOT}, ${CONTENT}) ${values} on conflict (${SLOT})
        do update set ${CONTENT.map((column) => `${column} = excluded.${column}`)} where excerpts.kind <> 'opening'`,
    );
  }

  historyOf(owner: Pick<Owner, "project_id" | "user_id">): History {
    const { scope } = this;
    return readHistory((statement, parameters) => query(scope, statement, parameters), scope.tenant, owner);
  }
}

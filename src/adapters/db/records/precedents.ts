import type { PrecedentFilter, PrecedentRecords } from "../../../core/ports/precedent-records.ts";
import type {
  Precedent,
  PrecedentCue,
  PrecedentUse,
  StoredPrecedent,
} from "../../../core/records/precedent.ts";
import { type FoundRow, lookUps, matching, newest, precedentsIn } from "../precedent-queries.ts";
import { batches, SqlRecords, type SqlScope, stamp } from "../sql-scope.ts";
import { keyed, query } from "../statements.ts";
import type { PrecedentRow } from "../tables.ts";
import { SqlDerivationRecords } from "./derivations.ts";

export class SqlPrecedentRecords extends SqlRecords implements PrecedentRecords {
  async replace(
    run_id: string,
    precedents: readonly (Precedent & { memory_ids: string[] })[],
  ): Promise<void> {
    const { scope } = this;
    const before = await keyed<{ id: string }>(scope, "select id from precedents", "run_id", [run_id]);
    const ids = before.map(({ id }) => id);
    const staying = new Set(precedents.map(({ id }) => id));
    await keyed(scope, "delete from derivations", "derived_id", ids);
    await keyed(
      scope,
      "delete from precedents",
      "id",
      ids.filter((id) => !staying.has(id)),
    );
    for (const batch of batches(precedents)) {
      await scope.db
        .insertInto("precedents")
        .values(batch.map(({ memory_ids, ...precedent }) => ({ ...stamp(scope), ...toRow(precedent) })))
        .onConflict((conflict) =>
          conflict.column("id").doUpdateSet(({ ref }) => ({
            ending: ref("excluded.ending"),
            held: ref("excluded.held"),
            detail: ref("excluded.detail"),
          })),
        )
        .execute();
    }
    await new SqlDerivationRecords(scope).add(
      precedents.flatMap(({ id, memory_ids }) =>
        memory_ids.map((source_id) => ({ derived_id: id, source_id })),
      ),
    );
  }

  async find(project_id: string | null, cues: readonly PrecedentCue[]): Promise<StoredPrecedent[]> {
    const rows: FoundRow[] = [];
    for (const statement of lookUps(this.scope, project_id, cues))
      rows.push(...(await query<FoundRow>(this.scope, ...statement)));
    return precedentsIn(rows);
  }

  async list(filter: PrecedentFilter, limit: number): Promise<StoredPrecedent[]> {
    return precedentsIn(await query<FoundRow>(this.scope, ...newest(matching(this.scope, filter), limit)));
  }

  async setWithdrawn(filter: PrecedentFilter, withdrawn: boolean): Promise<number> {
    const [condition, parameters] = matching(this.scope, filter);
    const statement = `update precedents as p set withdrawn = ? where withdrawn <> ? and ${condition} returning id`;
    return (await query(this.scope, statement, [Number(withdrawn), Number(withdrawn), ...parameters])).length;
  }

  async addUses(uses: readonly PrecedentUse[]): Promise<void> {
    const { scope } = this;
    const wanted = uses.map(({ precedent_id }) => precedent_id);
    const known = await keyed<{ id: string }>(scope, "select id from precedents", "id", wanted);
    for (const use of uses.filter(({ precedent_id }) => known.some(({ id }) => id === precedent_id))) {
      await scope.db
        .insertInto("precedent_uses")
        .values({ ...stamp(scope), ...use })
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    }
  }

  usesIn(session_id: string): Promise<(PrecedentUse & { key: string })[]> {
    return query(
      this.scope,
      `select precedent_id, u.session_id, arm, at, outcome, diagnostic as key
       from precedent_uses u join precedents p on p.id = precedent_id where u.tenant = ? and u.session_id = ?`,
      [this.scope.tenant, session_id],
    );
  }

  async setOutcome(use: Pick<PrecedentUse, "precedent_id" | "session_id" | "outcome">): Promise<void> {
    await query(
      this.scope,
      "update precedent_uses set outcome = ? where tenant = ? and precedent_id = ? and session_id = ?",
      [use.outcome, this.scope.tenant, use.precedent_id, use.session_id],
    );
  }

  async tally(
    project_id?: string | null,
  ): Promise<(Pick<PrecedentUse, "arm" | "outcome"> & { uses: number })[]> {
    const [condition, parameters] = matching(this.scope, { project_id });
    const rows = await query<Pick<PrecedentUse, "arm" | "outcome"> & { uses: number }>(
      this.scope,
      `select arm, outcome, count(*) as uses from precedent_uses join precedents p on p.id = precedent_id
       where ${condition} group by arm, outcome`,
      parameters,
    );
    return rows.map((row) => ({ ...row, uses: Number(row.uses) }));
  }
}

/** Deletes the precedents of these runs, and any other that quotes one of these memories. */
export async function dropPrecedents(
  scope: SqlScope,
  extent: { runs: string[]; memories: string[] },
): Promise<void> {
  const found = [
    ...(await keyed<{ id: string }>(scope, "select id from precedents", "run_id", extent.runs)),
    ...(await keyed<{ id: string }>(
      scope,
      "select derived_id as id from derivations",
      "source_id",
      extent.memories,
    )),
  ];
  await keyed(
    scope,
    "delete from precedents",
    "id",
    found.map(({ id }) => id),
  );
}

function toRow(precedent: Precedent): PrecedentRow {
  const {
    id,
    run_id,
    session_id,
    project_id,
    user_id,
    memory_id,
    at,
    key,
    wording,
    ending,
    held,
    ...detail
  } = precedent;
  const columns = { id, run_id, session_id, project_id, user_id, memory_id, wording, ending, held };
  return { ...columns, observed_at: at, diagnostic: key, withdrawn: 0, detail: JSON.stringify(detail) };
}

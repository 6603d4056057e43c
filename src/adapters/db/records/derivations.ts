import type { Derivation, DerivationRecords } from "../../../core/ports/erasure-records.ts";
import { batches, SqlRecords } from "../sql-scope.ts";
import { withRows } from "../statements.ts";

export class SqlDerivationRecords extends SqlRecords implements DerivationRecords {
  async add(derivations: readonly Derivation[]): Promise<void> {
    const { tenant, actor } = this.scope;
    await withRows(
      this.scope,
      derivations.map(({ derived_id, source_id }) => [tenant, actor, derived_id, source_id]),
      (values) =>
        `insert into derivations (tenant, actor, derived_id, source_id) ${values} on conflict do nothing`,
    );
  }

  sourcesOf(derivedIds: readonly string[]): Promise<Derivation[]> {
    return this.having("derived_id", derivedIds);
  }

  derivedFrom(sourceIds: readonly string[]): Promise<Derivation[]> {
    return this.having("source_id", sourceIds);
  }

  private async having(column: keyof Derivation, ids: readonly string[]): Promise<Derivation[]> {
    const found: Derivation[][] = [];
    for (const batch of batches(ids)) {
      const rows = await this.scope.db
        .selectFrom("derivations")
        .select(["derived_id", "source_id"])
        .where("tenant", "=", this.scope.tenant)
        .where(column, "in", batch)
        .execute();
      found.push(rows);
    }
    return found.flat();
  }
}

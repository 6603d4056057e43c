import type { Derivation, DerivationRecords } from "../../../core/ports/derivation-records.ts";
import { batches, type Stamped, stamp } from "../sql-scope.ts";
import { SqlRecords } from "./sql-records.ts";

export interface DerivationTables {
  derivations: Stamped & Derivation;
}

export class SqlDerivationRecords extends SqlRecords implements DerivationRecords {
  async add(derivations: readonly Derivation[]): Promise<void> {
    for (const batch of batches(derivations)) {
      await this.scope.db
        .insertInto("derivations")
        .values(batch.map(({ derived_id, source_id }) => ({ ...stamp(this.scope), derived_id, source_id })))
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    }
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

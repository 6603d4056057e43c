import type { Token, TokenRecords } from "../../../core/ports/store.ts";
import { SqlRecords, stamp } from "../sql-scope.ts";
import type { TokenRow } from "../tables.ts";

export class SqlTokenRecords extends SqlRecords implements TokenRecords {
  async insert(token: Omit<Token, "tenant">, secret_digest: string): Promise<void> {
    const projects = token.projects && JSON.stringify(token.projects);
    await this.scope.db
      .insertInto("tokens")
      .values({ ...token, ...stamp(this.scope), secret_digest, projects })
      .execute();
  }

  async list(): Promise<Token[]> {
    const { db, tenant } = this.scope;
    return (
      await db.selectFrom("tokens").selectAll().where("tenant", "=", tenant).orderBy("id").execute()
    ).map(toToken);
  }

  async revoke(id: string, at: string): Promise<boolean> {
    const revoked = await this.scope.db
      .updateTable("tokens")
      .set((row) => ({ revoked_at: row.fn.coalesce("revoked_at", row.val(at)) }))
      .where("tenant", "=", this.scope.tenant)
      .where("id", "=", id)
      .returning("id")
      .execute();
    return revoked.length > 0;
  }
}

export function toToken({ actor, secret_digest, projects, ...token }: TokenRow): Token {
  return { ...token, projects: projects === null ? null : JSON.parse(projects) };
}

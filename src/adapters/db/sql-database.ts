import type { Database, Tenancy } from "../../core/ports/store.ts";
import { toToken } from "./records/tokens.ts";
import type { SqlScope } from "./sql-scope.ts";
import { sqlStore } from "./sql-store.ts";

type Connected = Omit<SqlScope, "tenant" | "actor">;

/** The database port over a migrated database of either dialect. */
export function sqlDatabase(connected: Connected): Database {
  return {
    store: (identity) => sqlStore({ ...connected, ...identity }),
    tenancy: sqlTenancy(connected),
    async dumpTenant(tenant, write) {
      const { dumpTenant } = await import("./transfer/dump-tenant.ts");
      return dumpTenant({ ...connected, tenant, actor: "export" }, write);
    },
    async loadTenant(identity, dump, options) {
      const { loadTenant } = await import("./transfer/load-tenant.ts");
      return loadTenant({ ...connected, ...identity }, dump, options);
    },
    close: () => connected.db.destroy(),
  };
}

function sqlTenancy({ db, dialect }: Connected): Tenancy {
  return {
    async findToken(secretDigest) {
      const row = await db
        .selectFrom("tokens")
        .selectAll()
        .where("secret_digest", "=", secretDigest)
        .executeTakeFirst();
      return row && toToken(row);
    },

    async addChore(tenant, name, due_at) {
      await db
        .insertInto("chores")
        .values({ tenant, actor: "server", name, due_at })
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    },

    async claimChore(name, now, until) {
      const due = db
        .selectFrom("chores")
        .select("tenant")
        .where("name", "=", name)
        .where("due_at", "<=", now)
        .orderBy("due_at")
        .limit(1);
      const claimed = await db
        .updateTable("chores")
        .set({ due_at: until })
        .where("name", "=", name)
        .where("tenant", "=", dialect === "postgres" ? due.forUpdate().skipLocked() : due)
        .returning("tenant")
        .executeTakeFirst();
      return claimed?.tenant;
    },

    async scheduleChore(tenant, name, due_at) {
      await db
        .updateTable("chores")
        .set({ due_at })
        .where("name", "=", name)
        .where("tenant", "=", tenant)
        .execute();
    },
  };
}

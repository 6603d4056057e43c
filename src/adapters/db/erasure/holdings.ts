import type { Holding } from "../../../core/ports/erasure-records.ts";
import type { OwnerFilter } from "../../../core/records/owner.ts";
import { query } from "../search/statements.ts";
import type { SqlScope } from "../sql-scope.ts";

const OWNERS = ["project_id", "user_id", "agent_id", "session_id"] as const;

type OwnerColumn = (typeof OWNERS)[number];

const HOLDERS: { type: Holding["type"]; table: string; id: string; lacks: OwnerColumn[] }[] = [
  { type: "memory", table: "memories", id: "id", lacks: [] },
  { type: "run", table: "runs", id: "id", lacks: [] },
  { type: "problem", table: "problems", id: "receipt", lacks: ["agent_id"] },
  { type: "exposure", table: "exposures", id: "sequence", lacks: ["user_id", "agent_id"] },
];

export async function holdings(scope: SqlScope, filter: OwnerFilter): Promise<Holding[]> {
  const named = OWNERS.filter((column) => filter[column] !== undefined);
  if (named.length === 0) throw new Error("A filter that names no owner would reach the whole tenant.");
  const condition = named.map((column) => `${column} = ?`).join(" and ");
  const values = [scope.tenant, ...named.map((column) => filter[column])];

  const found: Holding[][] = [];
  for (const { type, table, id, lacks } of HOLDERS) {
    if (lacks.some((column) => named.includes(column))) continue;
    const owners = OWNERS.map((column) => (lacks.includes(column) ? `null as ${column}` : column));
    const columns = `'${type}' as type, cast(${id} as text) as id, ${owners.join(", ")}`;
    found.push(
      await query(scope, `select ${columns} from ${table} where tenant = ? and ${condition}`, values),
    );
  }
  return found.flat();
}

/** Deletes the projects that hold nothing, with the progress marks kept under their ids. Returns the others. */
export async function dropEmptyProjects(scope: SqlScope, ids: readonly string[]): Promise<string[]> {
  const { db, tenant } = scope;
  const inUse: string[] = [];
  for (const id of ids) {
    if (await holdsAnything(scope, id)) {
      inUse.push(id);
      continue;
    }
    await db.deleteFrom("projects").where("tenant", "=", tenant).where("id", "=", id).execute();
    await db.deleteFrom("state").where("tenant", "=", tenant).where("name", "like", `%${id}%`).execute();
  }
  return inUse;
}

async function holdsAnything(scope: SqlScope, projectId: string): Promise<boolean> {
  for (const table of [...HOLDERS.map((holder) => holder.table), "lessons"]) {
    const statement = `select 1 as found from ${table} where tenant = ? and project_id = ? limit 1`;
    if ((await query(scope, statement, [scope.tenant, projectId])).length > 0) return true;
  }
  return false;
}

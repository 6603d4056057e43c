import type { Schema } from "./schema.ts";

const CITED = `from derivations join memories on memories.id = derivations.source_id
  where derivations.tenant = lessons.tenant and derivations.derived_id = lessons.id`;

/** A lesson, a use of one and a token can be one user's. A stored lesson that rests on one user's records alone becomes theirs. */
export async function users(schema: Schema): Promise<void> {
  await schema.run(
    ...["lessons", "exposures", "deliveries", "tokens"].map(
      (table) => `alter table ${table} add column ${schema.typed("user_id text")}`,
    ),
    `update lessons set user_id = (select min(memories.user_id) ${CITED})
     where (select count(distinct coalesce(memories.user_id, '')) ${CITED}) = 1`,
    ...["exposures", "deliveries"].map(
      (table) => `update ${table} set user_id = (select min(problems.user_id) from problems
        where problems.tenant = ${table}.tenant and problems.session_id = ${table}.session_id)`,
    ),
  );
  await markSources(schema);
}

/** A lesson that stays everyone's says whose each of its sources is, so that only they are shown it. */
async function markSources(schema: Schema): Promise<void> {
  const { sql } = schema;
  const lessons = await schema.rows(
    sql<{
      sequence: number;
      tenant: string;
      id: string;
      sources: string;
    }>`select sequence, tenant, id, sources
      from lessons where user_id is null and exists (select 1 ${sql.raw(CITED)} and memories.user_id is not null)`,
  );
  for (const { sequence, tenant, id, sources } of lessons) {
    const cited = await schema.rows(
      sql<{ id: string; user_id: string | null }>`select memories.id, memories.user_id from derivations
        join memories on memories.id = source_id where derivations.tenant = ${tenant} and derived_id = ${id}`,
    );
    const owners = new Map(cited.map((memory) => [memory.id, memory.user_id ?? undefined]));
    const marked = (JSON.parse(sources) as { memory_id?: string }[]).map((source) => ({
      ...source,
      user_id: owners.get(source.memory_id ?? ""),
    }));
    await schema.rows(
      sql`update lessons set sources = ${JSON.stringify(marked)} where sequence = ${sequence}`,
    );
  }
}

import type { Schema } from "./schema.ts";

const CITED = `from derivations join memories on memories.id = derivations.source_id
  where derivations.tenant = lessons.tenant and derivations.derived_id = lessons.id`;

/** A lesson, a use of one and a token can be one user's. A stored lesson that rests on one user's records alone becomes theirs. */
export async function users(schema: Schema): Promise<void> {
  await schema.run(
    `alter table lessons add column ${schema.typed("user_id text")}`,
    `alter table exposures add column ${schema.typed("user_id text")}`,
    `alter table tokens add column ${schema.typed("user_id text")}`,
    `update lessons set user_id = (select min(memories.user_id) ${CITED})
     where (select count(distinct coalesce(memories.user_id, '')) ${CITED}) = 1`,
  );
}

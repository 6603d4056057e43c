import type { Schema } from "./schema.ts";

export async function foundation(schema: Schema): Promise<void> {
  await schema.table("state", "name text not null, value text not null, primary key (tenant, name)");

  await schema.table(
    "audit_events",
    `sequence integer not null,
     at text not null,
     action text not null,
     subject_id text not null,
     payload text,
     salt text,
     payload_digest text not null,
     hash text not null,
     primary key (tenant, sequence)`,
  );
  await schema.run("create index audit_events_by_subject on audit_events (tenant, subject_id, sequence)");

  await schema.table(
    "derivations",
    "derived_id text not null, source_id text not null, primary key (tenant, derived_id, source_id)",
  );
  await schema.run("create index derivations_by_source on derivations (tenant, source_id, derived_id)");
}

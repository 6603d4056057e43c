import type { Schema } from "./schema.ts";

export async function tokens(schema: Schema): Promise<void> {
  await schema.table(
    "tokens",
    `id text primary key,
     secret_digest text not null unique,
     name text not null,
     role text not null,
     projects text,
     created_at text not null,
     expires_at text,
     revoked_at text`,
  );
  await schema.table("chores", "name text not null, due_at text not null, primary key (name, tenant)");
}

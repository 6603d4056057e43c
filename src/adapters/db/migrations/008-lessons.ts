import type { Schema } from "./schema.ts";

export async function lessons(schema: Schema): Promise<void> {
  await schema.run();
}

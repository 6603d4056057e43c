import type { Schema } from "./schema.ts";

export async function facts(schema: Schema): Promise<void> {
  await schema.run();
}

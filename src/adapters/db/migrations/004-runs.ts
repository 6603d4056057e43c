import type { Schema } from "./schema.ts";

export async function runs(schema: Schema): Promise<void> {
  await schema.run();
}

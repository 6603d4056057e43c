import type { Schema } from "./schema.ts";

export async function summaries(schema: Schema): Promise<void> {
  await schema.run();
}

import type { Schema } from "./schema.ts";

export async function deliveries(schema: Schema): Promise<void> {
  await schema.run();
}

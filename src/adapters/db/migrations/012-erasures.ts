import type { Schema } from "./schema.ts";

export async function erasures(schema: Schema): Promise<void> {
  await schema.run();
}

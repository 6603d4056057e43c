import type { Schema } from "./schema.ts";

export async function extractions(schema: Schema): Promise<void> {
  await schema.run();
}

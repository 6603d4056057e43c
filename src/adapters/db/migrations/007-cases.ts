import type { Schema } from "./schema.ts";

export async function cases(schema: Schema): Promise<void> {
  await schema.run();
}

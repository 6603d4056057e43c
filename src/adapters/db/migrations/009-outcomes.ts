import type { Schema } from "./schema.ts";

export async function outcomes(schema: Schema): Promise<void> {
  await schema.run();
}

import { digest } from "../../../src/core/digest.ts";
import { termsOf } from "../../../src/core/text/terms.ts";
import type { Step } from "../memory.ts";

export const DIMENSIONS = 1024;

/** A unit vector of the text's hashed terms. It stands in for an embedding model, so that none is downloaded. */
export function vectorOf(text: string): number[] {
  const vector = new Array<number>(DIMENSIONS).fill(0);
  for (const term of termsOf(text)) vector[Number.parseInt(digest(term).slice(0, 6), 16) % DIMENSIONS] = 1;
  const length = Math.hypot(...vector) || 1;
  return vector.map((value) => value / length);
}

/** The failed call and its output, which is all that the agent has seen. */
export function queryOf({ tool, input, output }: Step): string {
  return `${tool === "shell" ? "" : tool} ${Object.values(Object(input)).join(" ")} fails with: ${output}`;
}

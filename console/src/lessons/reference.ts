import type { Lesson } from "../api/types.ts";

export type Reference = Pick<Lesson, "id" | "version" | "content_hash">;

/** Binds a step to the very words that were on screen. */
export function referenceTo({ id, version, content_hash }: Reference): Reference {
  return { id, version, content_hash };
}

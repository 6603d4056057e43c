import type { LessonContent } from "./lesson-content.ts";

/** A lesson as it travels between stores. Its evidence and its standing stay behind. */
export interface PortableLesson extends LessonContent {
  /** The same in every store that it reaches, so that a changed copy arrives as a new version. */
  id: string;
}

/** What a store offers for export. */
export interface Release {
  lessons: PortableLesson[];
  /** The content hashes of versions that it has replaced or withdrawn, which an earlier export may still hold. */
  retired: string[];
}

/** What became of one imported item. `rejected` is the security check's verdict, and `invalid` a broken item. */
export const ARRIVALS = ["added", "known", "rejected", "invalid"] as const;

export interface Arrival {
  outcome: (typeof ARRIVALS)[number];
  id?: string | undefined;
  reason?: string | undefined;
}

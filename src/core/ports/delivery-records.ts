import type { Delivery, LessonMark } from "../records/delivery.ts";

export interface DeliveryFilter {
  receipt?: string | undefined;
  session_id?: string | undefined;
  project_id?: string | undefined;
  /** Only the newest so many. */
  limit?: number | undefined;
}

/** What was put before agents unasked, and the maintainers' choices that bear on it. */
export interface DeliveryRecords {
  add(delivery: Delivery): Promise<void>;
  /** Oldest first. */
  list(filter: DeliveryFilter): Promise<Delivery[]>;

  marks(): Promise<LessonMark[]>;
  /** Marking twice is the same as once. */
  mark(mark: LessonMark): Promise<void>;
  /** Takes the mark off every version of the lesson. */
  unmark(lesson_id: string, mark: LessonMark["mark"]): Promise<void>;
}

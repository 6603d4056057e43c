import type { LessonMark } from "../core/records/delivery.ts";
import type { Environment } from "../core/records/environment.ts";
import type { CodeChange } from "../core/records/memory.ts";
import type { ToolCall } from "../core/records/run.ts";
import type { LiveLesson } from "../core/records/stored-lesson.ts";
import type { Audience } from "./select/reach.ts";

export interface OpenItem {
  id: string;
  text: string;
  observation_date: string;
}

/** All that guiding one session in one place reads. The store provides it, and so does the hooks' lean reader. */
export interface Knowledge {
  audience: Audience;
  /** The released versions. Given a call, it may leave out the lessons of which no version speaks against it. */
  lessons(about?: ToolCall): Promise<LiveLesson[]>;
  marks(): Promise<LessonMark[]>;
  /** How often each lesson, by id, has deviated in the session. */
  deviations(): Promise<ReadonlyMap<string, number>>;
  environment(keys: string[]): Promise<Environment>;
  /** The project's unfinished work, newest first. */
  openItems(limit: number): Promise<OpenItem[]>;
  /** The recorded changes that are indexed under these handles, newest first. */
  changes(handles: string[]): Promise<CodeChange[]>;
}

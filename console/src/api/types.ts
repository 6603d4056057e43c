import type { OutputOf } from "../../../src/operations/catalogue.ts";

export type { InputOf, OperationName, OutputOf } from "../../../src/operations/catalogue.ts";

export type Lesson = OutputOf<"lesson_get">;
export type Card = OutputOf<"review_card">;
export type Exposure = OutputOf<"lesson_history">["exposures"][number];
export type Memory = OutputOf<"memory_list">["memories"][number];
export type Environment = OutputOf<"playbook_preview">["environment"];
export type Viewer = OutputOf<"whoami">;

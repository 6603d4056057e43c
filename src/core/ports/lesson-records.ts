export type LessonRecords = object;

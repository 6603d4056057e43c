import type { Finding } from "../../core/records/lesson.ts";
import type { StoredLesson } from "../../core/records/stored-lesson.ts";

export type FlagCode =
  | "out_of_date"
  | "harm"
  | "rechecked"
  | "withdrawn"
  | "unproven"
  | "undecided"
  | "ready"
  | "contradicted"
  | "evidence_lost"
  | "weak_evidence"
  | "missing_file"
  | "retirement_proposed"
  | "failed_evaluation";

/** The lesson with this flag, in place of any of the same code. */
export function withFlag(
  lesson: StoredLesson,
  code: FlagCode,
  message: string,
  quote?: string,
): StoredLesson {
  const flag: Finding = { code, message, ...(quote !== undefined && { quote }) };
  return { ...lesson, flags: [...withoutFlags(lesson, code).flags, flag] };
}

export function withoutFlags(lesson: StoredLesson, ...codes: FlagCode[]): StoredLesson {
  return { ...lesson, flags: lesson.flags.filter((flag) => !codes.some((code) => code === flag.code)) };
}

export function flagOf({ flags }: { flags: Finding[] }, code: FlagCode): Finding | undefined {
  return flags.find((flag) => flag.code === code);
}

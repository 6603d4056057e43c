import { FRESH_DAYS, type Lesson } from "../../core/records/lesson.ts";
import { lessonView } from "../../core/records/lesson-view.ts";
import { count, excerpt, percent } from "../../core/wording.ts";
import { frame } from "../../screening/index.ts";

export const UNDO_HINT = "`hardwon undo` takes it back.";

/** One line for a list. It holds the lesson's own title, so frame it before an agent reads it. */
export function renderLessonLine({ id, version, status, kind, title, project, user_id }: Lesson): string {
  const audience = `${project ?? "shared"}${user_id === null ? "" : `, for the user ${user_id}`}`;
  return `${id} v${version}  ${status.padEnd(9)}  ${kind.padEnd(8)}  ${excerpt(title, 100)}  (${audience})`;
}

/** What an agent needs in order to use a lesson, as attributed data. */
export function renderAdvice(lesson: Lesson): string {
  return frame(labelOf(lesson), lessonView(lesson).text);
}

/** A lesson with its evidence, its checks and what comes next. */
export function renderLesson(lesson: Lesson): string {
  const { evidence, checks, flags, branch, uses, success_rate } = lesson;
  const findings = [
    ...Object.values(checks).flatMap((check) => (check.verdict === "failed" ? check.findings : [])),
    ...flags,
  ];
  const record = success_rate === null ? "" : `; ${percent(success_rate)} of ${count(uses, "use")} succeeded`;
  const lines = [
    lessonView(lesson).content,
    ...(lesson.user_id === null ? [] : [`Only for the user ${lesson.user_id}`]),
    `Evidence: ${count(evidence.length, "session")}${record}`,
    `Checks: ${Object.entries(checks)
      .map(([name, check]) => `${name} ${check.verdict}`)
      .join(", ")}`,
    ...findings.map(
      ({ code, message, quote }) => `  ${code}: ${message}${quote ? ` "${excerpt(quote, 160)}"` : ""}`,
    ),
    ...(branch ? [`Branch: ${branch.name}`] : []),
  ];
  return `${frame(labelOf(lesson), lines.join("\n"))}\n${lesson.next_step}`;
}

function labelOf({
  kind,
  id,
  version,
  status,
  proven,
  origin,
  age_days,
  verified_at,
  flags,
}: Lesson): string {
  const trusted = age_days <= FRESH_DAYS && flags.length === 0;
  const standing =
    status === "active" && !(proven && trusted)
      ? `active, ${proven ? "due a re-check" : "not proven"}`
      : status;
  const age =
    age_days === 0
      ? ""
      : `, ${verified_at === null ? "" : "last worked "}${count(age_days, "day")} ${verified_at === null ? "old" : "ago"}`;
  return `${kind} ${id} v${version}, ${standing}, by ${origin}${age}`;
}

import { count, excerpt } from "../../../core/wording.ts";
import type { ReviewCard } from "../../../evolution/queue/review-card.ts";
import { labelled, paint } from "../paint.ts";
import { showLesson } from "../show-lesson.ts";

const LINES_AT_EACH_END = 4;
const WIDTH = 100;

/** One screen with all that a decision needs. The lesson itself is never shortened, since that is what is approved. */
export function showCard({ lesson, diff, failure, fix, would_fire, similar, risk }: ReviewCard): string {
  const fired = `in ${would_fire.count} of ${count(would_fire.of, "recorded moment")}`;
  return [
    showLesson(lesson),
    ...labelled("Changes", diff?.split("\n").map(paintChange) ?? []),
    ...labelled("Failure", endsOf(failure?.text)),
    ...labelled("Fix", endsOf(fix?.text)),
    ...labelled(
      "Fires",
      would_fire.of === 0 ? [] : [fired, ...would_fire.examples.map(({ text }) => excerpt(text, WIDTH))],
    ),
    ...labelled(
      "Similar",
      similar.slice(0, 3).map(({ title }) => excerpt(title, WIDTH)),
    ),
    ...labelled("Risk", [risk]),
  ].join("\n");
}

/** A line that stayed the same is left out, since the whole lesson stands above. */
function paintChange(line: string): string | false {
  if (line.startsWith("+")) return paint("green", line);
  return line.startsWith("-") && paint("red", line);
}

function endsOf(text = ""): string[] {
  const lines = text
    .split("\n")
    .map((line) => excerpt(line, WIDTH))
    .filter(Boolean);
  if (lines.length <= 2 * LINES_AT_EACH_END) return lines;
  return [...lines.slice(0, LINES_AT_EACH_END), "…", ...lines.slice(-LINES_AT_EACH_END)];
}

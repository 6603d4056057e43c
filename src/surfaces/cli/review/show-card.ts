import type { ReviewCard } from "../../../core/records/reports.ts";
import { count, excerpt } from "../../../core/wording.ts";
import { labelled, paint } from "../paint.ts";
import { showLesson } from "../show-lesson.ts";

const LINES_AT_EACH_END = 4;
const WIDTH = 100;

/** One screen with all that a decision needs. The lesson itself is never shortened, since that is what is approved. */
export function showCard(card: ReviewCard): string {
  const { lesson, diff, failure, preparations, fix, would_fire, similar, risk } = card;
  // A fact or a learned rule rests on something that was said, and the card carries that as its failure.
  const stated = lesson.kind === "fact" || (lesson.kind === "rule" && lesson.origin === "rule");
  const fired = `in ${would_fire.count} of ${count(would_fire.of, "recorded moment")}`;
  return [
    showLesson(lesson),
    ...labelled("Changes", diff?.split("\n").map(paintChange) ?? []),
    ...labelled(stated ? "Said" : "Failure", gistOf(failure)),
    ...preparations.flatMap((step) => labelled("Fix", gistOf(step))),
    ...labelled(preparations.length > 0 ? "Retry" : "Fix", gistOf(fix)),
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

/** The start and the end of a step, and whatever the lesson quotes from between them. */
function gistOf(moment: ReviewCard["failure"]): string[] {
  const lines = nonBlankLines(moment?.text ?? "");
  const quoted = moment?.quotes.flatMap(nonBlankLines) ?? [];
  const quotedAt = new Set(quoted.map((quote) => lines.findIndex((line) => line.includes(quote))));
  const isShown = (index: number): boolean =>
    index < LINES_AT_EACH_END || index >= lines.length - LINES_AT_EACH_END || quotedAt.has(index);
  return lines.flatMap((line, index) => {
    if (isShown(index)) return excerpt(line, WIDTH);
    return isShown(index - 1) ? "…" : [];
  });
}

function nonBlankLines(text: string): string[] {
  return text.split("\n").flatMap((line) => line.trim() || []);
}

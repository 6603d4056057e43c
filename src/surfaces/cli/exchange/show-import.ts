import { cleanText } from "../../../core/clean-text.ts";
import { count, excerpt } from "../../../core/wording.ts";
import type { ImportReport, Named } from "./import-files.ts";

const MOST_SHOWN = 10;

export function showImport(report: ImportReport): string {
  const { dry_run, project, lessons, memories, duplicates, files, candidates, rejected, skipped } = report;
  const gains = [
    lessons > 0 && count(lessons, "lesson"),
    memories > 0 && count(memories, "memory", "memories"),
  ];
  const what = gains.filter(Boolean).join(" and ") || "nothing new";
  const shown = dry_run ? candidates : candidates.slice(0, MOST_SHOWN);
  const lines = [
    `${dry_run ? "Dry run: would import" : "Imported"} ${what} from ${count(files.length, "file")}.`,
    ...shown.map(({ title = "" }) => `  + ${excerpt(title, 110)}`),
    shown.length < lessons && `  and ${lessons - shown.length} more`,
    duplicates > 0 && `${count(duplicates, "item was", "items were")} there already.`,
    rejected.length > 0 && `The security check rejected ${count(rejected.length, "item")}:`,
    ...rejected.map(describe),
    skipped.length > 0 && `Skipped ${skipped.length}:`,
    ...skipped.map(describe),
    lessons > 0 &&
      !dry_run &&
      `Lessons are candidates of ${project}, and reach no agent until approved: hardwon review`,
  ];
  return cleanText(lines.filter(Boolean).join("\n"));
}

function describe({ path, at, title, reason }: Named): string {
  return `  ${[path, at, title && `"${excerpt(title, 60)}"`].filter(Boolean).join(", ")}: ${reason}`;
}

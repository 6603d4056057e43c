import { digest } from "../../../core/digest.ts";
import { HardwonError } from "../../../core/errors.ts";
import type { Fields } from "../../../core/fields.ts";
import type { Release } from "../../../core/records/lesson.ts";
import { writeLessonsFile } from "../lessons-file.ts";
import { readImportText } from "../read/read-file.ts";
import { TextFile } from "./text-file.ts";
import { editedElsewhere, type Written } from "./written.ts";

/**
 * Brings a lessons file up to date. Other people write to it too, so an entry is replaced or dropped only
 * if this store has replaced or withdrawn those very words.
 */
export async function exportLessons(path: string, { lessons, retired }: Release): Promise<Written> {
  const file = await TextFile.open(path);
  const before = entriesOf(file);
  const gone = new Set(retired);
  const kept = before.filter((entry) => !gone.has(hashOf(entry)));
  const [hashes, ids] = [new Set(kept.map(hashOf)), new Set(kept.map(({ id }) => id))];
  const missing = lessons.filter((lesson) => !hashes.has(hashOf(lesson)));
  const [added, disputed] = [
    missing.filter(({ id }) => !ids.has(id)),
    missing.filter(({ id }) => ids.has(id)),
  ];

  const isCurrent = file.text.trim() !== "" && added.length === 0 && kept.length === before.length;
  const entries = [...kept, ...added].sort(
    (a, b) => Number(String(a.id) > String(b.id)) - Number(String(a.id) < String(b.id)),
  );
  const changed = !isCurrent && file.replace(writeLessonsFile(entries, path));
  return {
    exported: lessons.length - disputed.length,
    changed: changed ? [path] : [],
    warnings: disputed.map(({ id }) => editedElsewhere(id, path)),
  };
}

function hashOf({ id, origin, ...content }: { id?: unknown; origin?: unknown }): string {
  return digest(content);
}

/** Throws `conflict` unless the file is empty or a lessons file that can be read in full. */
export function entriesOf({ path, text }: Pick<TextFile, "path" | "text">): Fields[] {
  if (text.trim() === "") return [];
  const { format, items } = readImportText(text, path);
  if (format !== "lessons") {
    const hint = "Name another file. To add lessons to a Markdown file of your own, use --format agents-md.";
    throw new HardwonError("conflict", `${path} is not a lessons file that Hardwon wrote.`, hint);
  }
  return items.map((item) => {
    if ("lesson" in item) return item.lesson;
    const problem = "skipped" in item ? item.skipped : "";
    throw new HardwonError(
      "conflict",
      `${[path, item.at].join(" ").trim()}: ${problem}.`,
      "Repair the file first.",
    );
  });
}

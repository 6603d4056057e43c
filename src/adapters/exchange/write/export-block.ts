import type { Release } from "../../../core/records/lesson.ts";
import { findBlock, markedBlock } from "../marked-block.ts";
import { withUnixLines } from "../reading.ts";
import { TextFile } from "./text-file.ts";
import type { Written } from "./written.ts";

/** Codex reads no more than this of a project's AGENTS.md files, unless it is told to. */
const READ_BY_CODEX = 32 * 1024;

/** Writes the lessons between our markers, or in a new block at the end. Every other byte stays as it is. */
export async function exportBlock(path: string, { lessons }: Release): Promise<Written> {
  const file = await TextFile.open(path);
  const { units } = file;
  const [span, block] = [findBlock(units), markedBlock(lessons)];
  if (!span && lessons.length === 0) return { exported: 0, changed: [], warnings: [] };

  const changed = span
    ? await file.splice(span, block)
    : await file.splice({ start: units.length, end: units.length }, `${gapAfter(file.text)}${block}\n`);
  const isLong = (span?.start ?? units.length) + Buffer.byteLength(block) > READ_BY_CODEX;
  const message = `${path} is over 32 KiB, where Codex stops reading. Skills load only when needed: try --format skills.`;
  return {
    exported: lessons.length,
    changed: changed ? [path] : [],
    warnings: isLong ? [{ code: "long_file", message }] : [],
  };
}

function gapAfter(text: string): string {
  const ending = withUnixLines(text.slice(-4));
  if (text === "" || ending.endsWith("\n\n")) return "";
  return ending.endsWith("\n") ? "\n" : "\n\n";
}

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
  const { text } = file;
  const [span, block] = [findBlock(text), markedBlock(lessons)];
  if (!span && lessons.length === 0) return { exported: 0, changed: [], warnings: [] };

  const changed = span
    ? file.splice(span, block)
    : file.splice({ start: text.length, end: text.length }, `${gapAfter(text)}${block}\n`);
  const isLong = Buffer.byteLength(text.slice(0, span?.start) + block) > READ_BY_CODEX;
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

import { readdir, rm, rmdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { digest } from "../../core/digest.ts";
import { HardwonError, type Warning } from "../../core/errors.ts";
import type { Fields } from "../../core/fields.ts";
import type { PortableLesson, Release } from "../../core/records/lesson.ts";
import { contentOf } from "../../core/records/lesson-content.ts";
import { ifCode, statOf } from "../files/paths.ts";
import { TextFile } from "../files/text-file.ts";
import { UnreadableFile } from "../files/unreadable-file.ts";
import { writeLessonsFile } from "./lessons-file.ts";
import { findBlock, markedBlock } from "./marked-block.ts";
import { readImportText } from "./read/read-file.ts";
import { withUnixLines } from "./reading.ts";
import { LONGEST_NAME, nameOf, readOwnSkill, skillName, writeSkill } from "./skill-file.ts";

export interface Written {
  /** How many of the store's lessons the export now holds. */
  exported: number;
  /** The files that were written or removed. None on a second run. */
  changed: string[];
  warnings: Warning[];
}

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

/**
 * Brings a lessons file up to date. Other people write to it too, so an entry is replaced or dropped only
 * if this store has replaced or withdrawn those very words.
 */
export async function exportLessons(path: string, { lessons, retired }: Release): Promise<Written> {
  const file = await TextFile.open(path);
  const before = entriesOf(file);
  const gone = new Set(retired);
  const kept = before.filter((entry) => !gone.has(hashOfEntry(entry)));
  const [hashes, ids] = [new Set(kept.map(hashOfEntry)), new Set(kept.map(({ id }) => id))];
  const missing = lessons.filter((lesson) => !hashes.has(hashOfEntry(lesson)));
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

function hashOfEntry({ id, origin, ...content }: { id?: unknown; origin?: unknown }): string {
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

const SUFFIX = 6;

interface OwnSkill {
  name: string;
  file: TextFile;
  /** The content hash of the lesson that it says, unless it was edited into something else. */
  hash: string | undefined;
}

/** Writes a folder for each lesson, and removes those of withdrawn ones. It only touches files as it wrote them. */
export async function exportSkills(folder: string, { lessons, retired }: Release): Promise<Written> {
  const names = await namesIn(folder);
  const taken = new Set(names.map((name) => name.toLowerCase()));
  const { own, warnings } = await ownSkills(folder, names);
  const known = new Set([...retired, ...lessons.map(hashOf)]);
  const result: Written = { exported: 0, changed: [], warnings };

  for (const lesson of lessons) {
    const earlier = own.get(lesson.id);
    own.delete(lesson.id);
    const name = earlier?.name ?? freeName(lesson, taken);
    taken.add(name);
    const file = earlier?.file ?? (await TextFile.open(join(folder, name, "SKILL.md")));
    const text = writeSkill(lesson, name);
    if (file.text !== "" && withUnixLines(file.text) !== text && !known.has(earlier?.hash ?? "")) {
      result.warnings.push(editedElsewhere(lesson.id, file.path));
      continue;
    }
    result.exported++;
    if (file.replace(text)) result.changed.push(file.path);
  }

  for (const { file, hash = "" } of own.values()) {
    if (!retired.includes(hash)) continue;
    await rm(file.path);
    await rmdir(dirname(file.path)).catch(ifCode("ENOTEMPTY", "EEXIST"));
    result.changed.push(file.path);
  }
  return result;
}

async function namesIn(folder: string): Promise<string[]> {
  if (statOf(folder)?.isDirectory() === false) {
    throw new HardwonError("conflict", `${folder} is a file, and skills need a folder.`, "Name a folder.");
  }
  return (await readdir(folder).catch(ifCode("ENOENT"))) ?? [];
}

/** The skills that Hardwon wrote, by lesson id. Someone else's file that isn't valid text must not stop the export. */
async function ownSkills(
  folder: string,
  names: string[],
): Promise<{ own: Map<string, OwnSkill>; warnings: Warning[] }> {
  const own = new Map<string, OwnSkill>();
  const warnings: Warning[] = [];
  for (const name of names.filter((each) => statOf(join(folder, each, "SKILL.md"))?.isFile())) {
    try {
      const file = await TextFile.open(join(folder, name, "SKILL.md"));
      const { lesson, isIntact } = readOwnSkill(withUnixLines(file.text)) ?? {};
      if (lesson) own.set(lesson.id, { name, file, hash: isIntact ? hashOf(lesson) : undefined });
    } catch (error) {
      if (!(error instanceof UnreadableFile)) throw error;
      warnings.push({ code: "unreadable_skill", message: `${error.message} It was left as it is.` });
    }
  }
  return { own, warnings };
}

/** A skill keeps its own name. If that is taken, it is most likely by the file that it was imported from. */
function freeName(lesson: PortableLesson, taken: Set<string>): string {
  const name = nameOf(lesson);
  if (!taken.has(name) || lesson.kind === "skill") return name;
  return `${skillName(name, LONGEST_NAME - SUFFIX - 1)}-${digest(lesson.id).slice(0, SUFFIX)}`;
}

function hashOf(lesson: PortableLesson): string {
  return digest(contentOf(lesson));
}

function editedElsewhere(id: string, path: string): Warning {
  return {
    code: "edited_elsewhere",
    message: `${path} holds a wording of ${id} that was not approved here, and keeps it. Import and review it, or delete it.`,
  };
}

import { readdir, rm, rmdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { digest } from "../../../core/digest.ts";
import { HardwonError, type Warning } from "../../../core/errors.ts";
import type { PortableLesson, Release } from "../../../core/records/lesson.ts";
import { contentOf } from "../../../core/records/lesson-content.ts";
import { statOf } from "../../environment/file-stamp.ts";
import { UnreadableFile } from "../../unreadable-file.ts";
import { withUnixLines } from "../reading.ts";
import { LONGEST_NAME, nameOf, readOwnSkill, skillName, writeSkill } from "../skill-file.ts";
import { ifCode, TextFile } from "./text-file.ts";
import { editedElsewhere, type Written } from "./written.ts";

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

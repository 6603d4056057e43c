import { basename, extname } from "node:path";
import { exportBlock, exportLessons, exportSkills } from "../../../adapters/exchange/export-release.ts";
import { writeLessonsFile } from "../../../adapters/exchange/lessons-file.ts";
import { markedBlock } from "../../../adapters/exchange/marked-block.ts";
import { statOf } from "../../../adapters/files/paths.ts";
import { HardwonError, type Warning } from "../../../core/errors.ts";
import type { PortableLesson } from "../../../core/records/lesson.ts";
import { count } from "../../../core/wording.ts";
import { withMemory } from "../connect.ts";
import { printResult, printWarnings } from "../output.ts";
import { exportWholeStore, type MoveOptions } from "./whole-store.ts";

interface ExportOptions extends MoveOptions {
  format?: string;
  out?: string;
}

const WRITERS = { skills: exportSkills, "agents-md": exportBlock, lessons: exportLessons };

export async function runExport(given: string | undefined, options: ExportOptions): Promise<void> {
  const { format, path } = chooseFormat(given ?? options.out, options.format);
  if (format === "store") return exportWholeStore(path, options);
  if (format === "skills" && path === "-") {
    throw new HardwonError("invalid_input", "Skills are folders, and can't go to stdout.", "Name a folder.");
  }

  const { project } = options;
  const release = await withMemory(options, {}, (memory) => memory.lessonExport({ project }));
  const { lessons, warnings } = fitFor(format, release.lessons);
  warnings.push(...(release.warnings ?? []));
  if (path === "-") {
    const asFile = (): string => writeLessonsFile(lessons, options.json ? ".json" : ".yaml");
    process.stdout.write(format === "lessons" ? asFile() : `${markedBlock(lessons)}\n`);
    printWarnings(warnings);
    return;
  }

  const written = await WRITERS[format](path, { lessons, retired: release.retired });
  const result = { format, path, ...written, warnings: [...warnings, ...written.warnings] };
  printResult(result, render, options);
}

/** A patch is a change to the code, and no advice to an agent. */
function fitFor(format: Format, all: PortableLesson[]): { lessons: PortableLesson[]; warnings: Warning[] } {
  const lessons = all.filter(({ kind }) => kind !== "patch" || format === "lessons");
  const message = `Left out ${count(all.length - lessons.length, "patch", "patches")}: only a lessons file holds those.`;
  return { lessons, warnings: lessons.length < all.length ? [{ code: "patch_left_out", message }] : [] };
}

function render({ path, exported, changed }: { path: string; exported: number; changed: string[] }): string {
  if (changed.length > 0) return `Exported ${count(exported, "lesson")} to ${path}.`;
  return exported === 0
    ? "Nothing was exported. Only lessons that a maintainer approved are: hardwon review"
    : `${path} is up to date, with ${count(exported, "lesson")}.`;
}

const USUAL_PATHS = {
  skills: ".agents/skills",
  "agents-md": "AGENTS.md",
  lessons: "hardwon.lessons.yaml",
  store: "-",
} as const;

type Format = keyof typeof USUAL_PATHS;

const OTHER_NAMES: Record<string, Format> = {
  skill: "skills",
  agents: "agents-md",
  yaml: "lessons",
  jsonl: "store",
  json: "store",
};

/** Whichever of the format and the path is missing follows from the other. With neither, only a pipe or a file gets the store. */
export function chooseFormat(
  path: string | undefined,
  named: string | undefined,
  toTerminal = process.stdout.isTTY,
): { format: Format; path: string } {
  if (path === undefined && named === undefined && toTerminal) {
    throw new HardwonError(
      "invalid_input",
      "Name what to write.",
      "For lessons: AGENTS.md, .agents/skills or hardwon.lessons.yaml. For the whole store: store.jsonl, or - to print it.",
    );
  }
  const format = named === undefined ? formatFor(path ?? "-") : formatNamed(named);
  return { format, path: path ?? USUAL_PATHS[format] };
}

function formatNamed(given: string): Format {
  const formats = Object.keys(USUAL_PATHS) as Format[];
  const name = given.toLowerCase().replace(/[._]/, "-");
  const format = formats.find((each) => each === name || each === OTHER_NAMES[name.replace(/-md$/, "")]);
  if (format) return format;
  throw new HardwonError(
    "invalid_input",
    `--format: there is no format "${given}".`,
    `Choose ${formats.join(", ")}.`,
  );
}

function formatFor(path: string): Format {
  if (path === "-") return "store";
  const extension = extname(path).toLowerCase();
  if (statOf(path)?.isDirectory() || /[\\/]$/.test(path) || extension === "") return "skills";
  if (extension === ".yaml" || extension === ".yml") return "lessons";
  if (extension === ".md" || extension === ".mdc")
    return /lessons/i.test(basename(path)) ? "lessons" : "agents-md";
  if ([".jsonl", ".json", ".ndjson", ".dump"].includes(extension)) return "store";
  throw new HardwonError(
    "invalid_input",
    `The name ${path} doesn't say what to write.`,
    `Add --format with one of ${Object.keys(USUAL_PATHS).join(", ")}.`,
  );
}

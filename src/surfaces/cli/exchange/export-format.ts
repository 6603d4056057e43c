import { basename, extname } from "node:path";
import { statOf } from "../../../adapters/environment/file-stamp.ts";
import { HardwonError } from "../../../core/errors.ts";

const USUAL_PATHS = {
  skills: ".agents/skills",
  "agents-md": "AGENTS.md",
  lessons: "hardwon.lessons.yaml",
  store: "-",
} as const;

export type Format = keyof typeof USUAL_PATHS;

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

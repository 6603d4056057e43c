import { join } from "node:path";
import { printVersion, readVersion } from "../../conditions/read-version.ts";
import { readVenv } from "./ecosystems/python-venv.ts";
import type { ProjectFiles } from "./project-files.ts";

const VERSION_FILES = {
  ".nvmrc": "node",
  ".node-version": "node",
  ".python-version": "python",
  ".ruby-version": "ruby",
  ".java-version": "java",
  ".go-version": "go",
  ".bun-version": "bun",
  "rust-toolchain": "rust",
};

const PLUGIN_RUNTIMES = new Map([
  ["nodejs", "node"],
  ["golang", "go"],
]);

/** The runtimes that a virtual environment or a version manager's file fixes. The nearest folder wins. */
export function pinnedRuntimes(files: ProjectFiles, folders: string[]): Record<string, string> {
  const pins = folders.toReversed().flatMap((folder) => {
    const linesOf = (name: string): string[] =>
      (files.text(join(folder, name)) ?? "")
        .split("\n")
        .map((line) => line.trim())
        .filter((line) => line !== "" && !line.startsWith("#"));
    return [
      ...linesOf(".tool-versions").map((line) => line.split(/\s+/)),
      ...Object.entries(VERSION_FILES).map(([name, runtime]) => [runtime, linesOf(name)[0]]),
    ];
  });
  return Object.fromEntries(
    [...pins, ["python", readVenv(files, folders)?.version]].flatMap(([name = "", written = ""]) => {
      const version = readVersion(written.replace(/^[a-z]+-/, ""));
      return version ? [[PLUGIN_RUNTIMES.get(name) ?? name, printVersion(version)]] : [];
    }),
  );
}

import { join } from "node:path";
import { printVersion, readVersion } from "../../conditions/index.ts";
import { entriesAt, type ProjectFiles, textAt } from "./project-files.ts";

/** A tool's name, and its version as written. */
type Pin = [name: string, version: string];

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

/** Each overrides those before it, and each has a `.local.toml` that overrides them all. */
const MISE_FILES = [".config/mise/config", ".config/mise", ".mise/config", "mise/config", "mise", ".mise"];

const RUNTIME_NAMES = new Map([
  ["nodejs", "node"],
  ["golang", "go"],
  ["dotnet-core", "dotnet"],
]);

/**
 * The runtimes that version managers' files fix. The nearest folder wins. A pin that names no version, such as
 * `lts/iron`, is undefined: it makes the runtime unknown, whatever else would be assumed.
 */
export async function pinnedRuntimes(
  files: ProjectFiles,
  folders: string[],
): Promise<Record<string, string | undefined>> {
  const pins: Pin[] = [];
  for (const folder of folders.toReversed())
    pins.push(...plainPins(files, folder), ...(await misePins(files, folder)));
  const latest = new Map(pins.map(([name, written]) => [RUNTIME_NAMES.get(name) ?? name, written]));
  return Object.fromEntries(
    [...latest]
      // "npm:prettier" is a package, and "system" leaves the choice to the machine.
      .filter(([name, written]) => /^[\w-]+$/.test(name) && written !== "system")
      .map(([name, written]) => [name, versionIn(name, written)]),
  );
}

function plainPins(files: ProjectFiles, folder: string): Pin[] {
  const linesOf = (name: string): string[] =>
    (files.text(join(folder, name)) ?? "")
      .split("\n")
      .map((line) => line.replace(/#.*/, "").trim())
      .filter(Boolean);
  const listed = [...linesOf(".sdkmanrc"), ...linesOf(".tool-versions")].map((line): Pin => {
    const [name = "", version = ""] = line.split(/[\s=]+/);
    return [name, version];
  });
  const single = Object.entries(VERSION_FILES).flatMap(([name, runtime]): Pin[] =>
    files.has(join(folder, name)) ? [[runtime, linesOf(name)[0] ?? ""]] : [],
  );
  return [...listed, ...single];
}

async function misePins(files: ProjectFiles, folder: string): Promise<Pin[]> {
  const pins: Pin[] = [];
  for (const ending of [".toml", ".local.toml"]) {
    for (const path of MISE_FILES.map((name) => join(folder, name + ending))) {
      const config = await files.table(path, "toml");
      // Node is the one runtime that would otherwise be taken from this process.
      if (!config && files.has(path)) pins.push(["node", ""]);
      for (const [name, wanted] of entriesAt(config, "tools")) {
        const [first] = [wanted].flat();
        pins.push([name.replace(/^core:/, ""), textAt(first) ?? textAt(first, "version") ?? ""]);
      }
    }
  }
  return pins;
}

/** Java's vendors keep its numbers (`temurin-21.0.2`, `21.0.2-tem`). `jruby-9.4` and `pypy-7.3` have their own. */
function versionIn(name: string, written: string): string | undefined {
  const bare = written.replace(/^(?:prefix:|(?:c?python|ruby|node)-)/, "");
  const version = readVersion(name === "java" ? bare.replace(/^[a-z][a-z-]*-|(?:\.fx)?-[a-z]+$/g, "") : bare);
  return version && printVersion(version);
}

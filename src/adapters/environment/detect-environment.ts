import { type Dirent, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join, sep } from "node:path";
import { canonicalKey, familyOf } from "../../conditions/index.ts";
import type { Detection } from "../../core/ports/machine.ts";
import type { Environment } from "../../core/records/environment.ts";
import { realPath, statOf } from "../files/paths.ts";
import { documentedIn } from "./agent-instructions.ts";
import { packageFacts } from "./package-facts.ts";
import { foldersToTop, MANIFESTS } from "./project-top.ts";
import { branchOf, findRepository } from "./repository.ts";

const PACKAGE_FAMILIES = [
  "lang",
  "package_manager",
  "module_type",
  "test_runner",
  "renderer",
  "runtime",
  "dep",
];
const USUAL_TOOLS = "git node npm pnpm yarn bun python python3 pip uv poetry cargo go mvn make docker".split(
  " ",
);
const USUAL_FILES = [...MANIFESTS, "tsconfig.json", "Makefile", "CMakeLists.txt", "Dockerfile"];

/** Everything that a folder's files and this machine say, with any further `tool.` and `file.` keys in `more`. */
export async function detectEnvironment(folder: string, more: Iterable<string> = []): Promise<Detection> {
  const folders = foldersToTop(realPath(folder));
  const usualFiles = [...USUAL_FILES.filter((name) => hasFile(folders, name)), ...layoutOf(folders)];
  const usual = [...USUAL_TOOLS.map((name) => `tool.${name}`), ...usualFiles.map((name) => `file.${name}`)];
  return detectKeys(folder, ["git.branch", ...PACKAGE_FAMILIES, ...usual, ...more]);
}

/** At least the facts at `keys`, at the least cost: no manifest is opened unless one of them needs it. */
export async function detectKeys(path: string, keys: Iterable<string>): Promise<Detection> {
  const folder = realPath(path);
  const folders = foldersToTop(folder);
  const wanted = [...new Set([...keys].map(canonicalKey))].filter((key) => !key.endsWith(".*"));
  const needsPackage = wanted.some((key) => PACKAGE_FAMILIES.includes(familyOf(key)));
  const found = needsPackage ? await packageFacts([folder, ...folders.slice(1)]) : undefined;

  const environment: Environment = { ...machineFacts(), ...found?.environment };
  for (const key of wanted) {
    const fact = lookUp(key, folder, folders);
    if (fact !== undefined) environment[key] = fact;
  }
  const commands = wanted.filter((key) => familyOf(key) === "documented");
  if (commands.length > 0) {
    const isDocumented = documentedIn(folders);
    for (const key of commands) environment[key] = isDocumented(key.slice("documented.".length)) || null;
  }
  return { environment, warnings: found?.warnings ?? [] };
}

function lookUp(key: string, folder: string, folders: string[]): string | true | null | undefined {
  if (key === "git.branch") {
    const repository = findRepository(folder);
    return repository ? branchOf(repository) : null;
  }
  if (key.startsWith("tool.")) return isOnPath(key.slice("tool.".length)) || null;
  if (!key.startsWith("file.")) return undefined;
  const path = key.slice("file.".length);
  // A shared lesson is someone else's text, and gets no answers about files outside the project.
  if (isAbsolute(path) || path.split("/").includes("..")) return undefined;
  return hasFile(folders, path) || null;
}

function hasFile(folders: string[], path: string): boolean {
  return folders.some((folder) => statOf(join(folder, path)) !== undefined);
}

const MOST_ENTRIES = 40;
const PLAIN_NAME = /^[\w.@+-]{1,64}$/;

/** Configuration, lock files, wrappers and build descriptions, by their form: a dot first, no extension, or one of these. */
const SETS_UP =
  /^\.|^[^.]+$|\.(?:toml|ya?ml|xml|ini|cfg|lock|mk|cmake|build|bazel|gradle|kts|sln|csproj|nix|tf|work|ac|am|PL|sh)$|\.config\.\w+$|^(?:noxfile|manage|conftest)\.py$/;

/** What comes and goes with a build, an editor or a person, and what says nothing of how a project works. */
const INCIDENTAL =
  /^(?:\.(?:git(?:ignore|keep)?|env(?:\.local)?|ds_store|idea|vscode|claude|codex|cursor|gemini|next|tox|coverage|.*cache)|node_modules|__pycache__|build|dist|out|target|coverage|te?mp|logs?|readme|licen[cs]e|copying|notice|authors|changelog)$|\.egg-info$/i;

/**
 * The folders and set-up files at the top of a project, and in `folders[0]`. They set apart projects that no
 * manifest does, such as one with a `justfile` or a `vendor` folder. Sources, documents and a home's entries are left out.
 */
function layoutOf(folders: readonly string[]): string[] {
  const listed = [...new Set([...folders.slice(-1), ...folders.slice(0, 1)])].filter(
    (folder) => folder !== homedir(),
  );
  const names = listed
    .flatMap(entriesOf)
    .filter((entry) => entry.isDirectory() || SETS_UP.test(entry.name))
    .map(({ name }) => name);
  return [...new Set(names)]
    .filter((name) => PLAIN_NAME.test(name) && !INCIDENTAL.test(name))
    .sort()
    .slice(0, MOST_ENTRIES);
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    // A folder that can't be listed leaves these facts unknown, as any file that isn't looked for is.
    return [];
  }
}

const SYSTEMS: Partial<Record<NodeJS.Platform, string>> = { darwin: "macos", win32: "windows" };
const CI_VARIABLES = [
  "CI",
  "GITHUB_ACTIONS",
  "GITLAB_CI",
  "BUILDKITE",
  "TF_BUILD",
  "JENKINS_URL",
  "TEAMCITY_VERSION",
];

/** `os`, `arch`, `ci` and, where the process's variables tell, `shell`. */
function machineFacts(): Environment {
  const { env, platform, arch } = process;
  const shell = (env.SHELL ?? "")
    .split(/[\\/]/)
    .at(-1)
    ?.replace(/\.exe$/i, "");
  return {
    os: SYSTEMS[platform] ?? platform,
    arch,
    ci: CI_VARIABLES.some((name) => !["", "0", "false"].includes(env[name]?.toLowerCase() ?? "")),
    ...(shell && { shell: shell === "pwsh" ? "powershell" : shell }),
  };
}

/** Whether a program of this name would be found. It is never run. */
function isOnPath(name: string): boolean {
  if (/[\\/]/.test(name)) return false;
  const windows = process.platform === "win32";
  const endings = windows ? ["", ...(process.env.PATHEXT ?? ".EXE;.CMD;.BAT").split(";")] : [""];
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return folders.some((folder) =>
    endings.some((ending) => {
      const stats = statOf(folder + sep + name + ending);
      return stats?.isFile() && (windows || (stats.mode & 0o111n) !== 0n);
    }),
  );
}

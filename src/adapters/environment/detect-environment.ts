import { isAbsolute, join } from "node:path";
import { canonicalKey, familyOf } from "../../conditions/keys.ts";
import type { Detection } from "../../core/ports/workspaces.ts";
import type { Environment } from "../../core/records/environment.ts";
import { statOf } from "./file-stamp.ts";
import { realPath } from "./folders.ts";
import { layoutOf } from "./layout.ts";
import { isOnPath, machineFacts } from "./machine-facts.ts";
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

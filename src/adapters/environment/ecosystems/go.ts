import { dirname, join, resolve } from "node:path";
import { compareVersions, readVersion } from "../../../conditions/index.ts";
import type { ProjectFiles } from "../project-files.ts";
import type { Dependencies, Findings, PackageFolders } from "./ecosystem.ts";

/** The arguments of each directive that has this verb. */
type Directives = (verb: string) => string[][];

/** In a workspace the modules are built together: go.work chooses Go, and each can import what any requires. */
export async function go(files: ProjectFiles, folders: PackageFolders): Promise<Findings> {
  const [folder] = folders;
  const findings = { lang: ["go"], package_manager: "go", test_runner: ["go"] };
  const workPath = files.find(folders, "go.work");
  const work = readDirectives(files, workPath);
  if (workPath && !work) return findings;
  const members = (work?.("use") ?? []).map(([path = ""]) => resolve(dirname(workPath ?? ""), path));
  const workspace = members.includes(folder) || !files.has(join(folder, "go.mod")) ? work : undefined;
  const wanted = workspace ? members : [folder];
  const modules = wanted.flatMap((member) => readModule(files, join(member, "go.mod")) ?? []);
  const top = workspace ?? modules[0];
  if (!top) return findings;

  const dependencies: Dependencies = new Map();
  for (const [name = "", version = ""] of modules.flatMap((module) => module("require")).sort(byVersion))
    dependencies.set(name, version.replace(/^v/, ""));
  for (const [name = "", ...words] of [...modules, top].flatMap((file) => file("replace"))) {
    const isMeant = words[0] === "=>" || words[0] === `v${dependencies.get(name)}`;
    if (dependencies.has(name) && isMeant) dependencies.set(name, words.at(-1)?.match(/^v(\d.*)/)?.[1]);
  }
  for (const [name = ""] of workspace ? modules.flatMap((module) => module("module")) : [])
    dependencies.set(name, undefined);
  const version = top("toolchain")[0]?.[0]?.match(/^go(\d[^-]*)/)?.[1] ?? top("go")[0]?.[0];
  return { ...findings, runtimes: { go: version }, dependencies, complete: modules.length === wanted.length };
}

/** Go builds with the highest version that any module asks for. */
function byVersion([, one = ""]: string[], [, other = ""]: string[]): number {
  return compareVersions(readVersion(one) ?? { parts: [] }, readVersion(other) ?? { parts: [] });
}

function readModule(files: ProjectFiles, path: string): Directives | undefined {
  const module = readDirectives(files, path);
  return module?.("module").length === 0 ? files.reject(path, "it names no module") : module;
}

/** A block's verb counts for every line in the block. */
function readDirectives(files: ProjectFiles, path: string | undefined): Directives | undefined {
  const text = files.text(path);
  if (path === undefined || text === undefined) return undefined;
  const directives: string[][] = [];
  let block: string[] = [];
  for (const line of text.split("\n")) {
    const written = line.split("//")[0]?.match(/"[^"]*"|[()]|[^\s"()]+/g) ?? [];
    const words = written.map((word) => word.replaceAll('"', ""));
    if (words.at(-1) === "(") block = words.slice(0, 1);
    else if (words.at(-1) === ")") block = [];
    else if (words.length > 0) directives.push([...block, ...words]);
  }
  if (block.length > 0) return files.reject(path, "a block is not closed");
  return (verb) => directives.filter(([first]) => first === verb).map((words) => words.slice(1));
}

import { join } from "node:path";
import type { ProjectFiles } from "../project-files.ts";
import type { Dependencies, Findings, PackageFolders } from "./ecosystem.ts";

export async function go(files: ProjectFiles, [folder]: PackageFolders): Promise<Findings> {
  const path = join(folder, "go.mod");
  const findings = { lang: ["go"], package_manager: "go", test_runner: ["go"] };
  const text = files.text(path);
  if (text === undefined) return findings;
  const directives = directivesIn(text);
  if (!directives) return files.reject(path, "a block is not closed") ?? findings;
  const argumentsOf = (verb: string): string[][] =>
    directives.filter(([first]) => first === verb).map((words) => words.slice(1));
  if (argumentsOf("module").length === 0) return files.reject(path, "it names no module") ?? findings;

  const dependencies: Dependencies = new Map();
  for (const [name = "", version] of argumentsOf("require"))
    dependencies.set(name, version?.replace(/^v/, ""));
  for (const [name = "", ...replacement] of argumentsOf("replace")) {
    if (dependencies.has(name)) dependencies.set(name, replacement.at(-1)?.match(/^v(\d.*)/)?.[1]);
  }
  const version = argumentsOf("toolchain")[0]?.[0]?.match(/^go(\d.*)/)?.[1] ?? argumentsOf("go")[0]?.[0];
  return { ...findings, runtimes: { go: version }, dependencies, complete: true };
}

/** The words of each line, with a block's verb put before every line in the block. Nothing if a block is cut off. */
function directivesIn(text: string): string[][] | undefined {
  const directives: string[][] = [];
  let block: string[] = [];
  for (const line of text.split("\n")) {
    const words = line.split("//")[0]?.match(/[()]|[^\s"()]+/g) ?? [];
    if (words.at(-1) === "(") block = words.slice(0, 1);
    else if (words.at(-1) === ")") block = [];
    else if (words.length > 0) directives.push([...block, ...words]);
  }
  return block.length === 0 ? directives : undefined;
}

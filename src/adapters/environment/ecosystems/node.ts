import { join } from "node:path";
import { versionMatches } from "../../../conditions/version-range.ts";
import { entriesAt, type ProjectFiles, type Table, textAt } from "../project-files.ts";
import type { Dependencies, Findings, PackageFolders } from "./ecosystem.ts";
import { lockedVersions, NODE_LOCKFILES } from "./node-lockfiles.ts";

const DEPENDENCY_FIELDS = ["peerDependencies", "optionalDependencies", "devDependencies", "dependencies"];

/** Each runner's package, and how a test script calls it. Unit runners come first. */
const TEST_RUNNERS = [
  { name: "vitest", dependency: "vitest", call: /\bvitest\b/ },
  { name: "jest", dependency: "jest", call: /\bjest\b|react-scripts test/ },
  { name: "mocha", dependency: "mocha", call: /\bmocha\b/ },
  { name: "ava", dependency: "ava", call: /\bava\b/ },
  { name: "jasmine", dependency: "jasmine", call: /\bjasmine\b/ },
  { name: "tap", dependency: "tap", call: /^tap\b/ },
  { name: "node", dependency: "", call: /\s--test(?:\s|$)/ },
  { name: "bun", dependency: "", call: /\bbun test\b/ },
  { name: "playwright", dependency: "@playwright/test", call: /\bplaywright test\b/ },
  { name: "cypress", dependency: "cypress", call: /\bcypress\b/ },
];

export async function node(files: ProjectFiles, folders: PackageFolders): Promise<Findings> {
  const manifests = await Promise.all(
    folders.map((folder) => files.table(join(folder, "package.json"), "json")),
  );
  const [manifest] = manifests;
  const declared = declaredDependencies(manifests);
  const typed = declared.has("typescript") || files.has(join(folders[0], "tsconfig.json"));
  const lang = typed ? ["typescript", "javascript"] : ["javascript"];
  const package_manager = packageManager(files, folders, manifests);
  if (!manifest) return { lang, package_manager };

  const locked = await lockedVersions(files, folders, package_manager);
  const dependencies: Dependencies = new Map();
  for (const [name, range] of declared) {
    const installed = await files.table(
      files.find(folders, join("node_modules", name, "package.json")),
      "json",
    );
    dependencies.set(
      name,
      textAt(installed, "version") ?? locked(name, range) ?? range.replace(/^npm:.+@/, ""),
    );
  }
  return {
    lang,
    package_manager,
    module_type: manifest.type === "module" ? "esm" : "commonjs",
    test_runner: testRunners(textAt(manifest, "scripts", "test") ?? "", declared),
    runtimes: { node: nodeVersion(manifests) },
    dependencies,
    complete: folders.every((folder, index) => manifests[index] || !files.has(join(folder, "package.json"))),
  };
}

/** The package's own, over the development tools that the packages above it share with it. */
function declaredDependencies([own, ...above]: (Table | undefined)[]): Map<string, string> {
  const shared = above.toReversed().flatMap((manifest) => entriesAt(manifest, "devDependencies"));
  const entries = [...shared, ...DEPENDENCY_FIELDS.flatMap((field) => entriesAt(own, field))];
  return new Map(entries.map(([name, range]) => [name, textAt(range) ?? "*"]));
}

/** The nearest folder with any sign decides. A bare `package.json` doesn't say which tool is used. */
function packageManager(
  files: ProjectFiles,
  folders: string[],
  manifests: (Table | undefined)[],
): string | undefined {
  const signs = {
    ...NODE_LOCKFILES,
    "pnpm-workspace.yaml": "pnpm",
    "node_modules/.pnpm": "pnpm",
    ".yarnrc.yml": "yarn",
    "node_modules/.package-lock.json": "npm",
  };
  for (const [index, folder] of folders.entries()) {
    const named = textAt(manifests[index], "packageManager")?.match(/^[a-z]+/)?.[0];
    const manager = named ?? Object.entries(signs).find(([name]) => files.has(join(folder, name)))?.[1];
    if (manager) return manager;
  }
  return undefined;
}

function testRunners(script: string, declared: Map<string, string>): string[] {
  const called = TEST_RUNNERS.filter(({ call }) => call.test(script));
  const runners =
    called.length > 0 ? called : TEST_RUNNERS.filter(({ dependency }) => declared.has(dependency));
  return runners.slice(0, 1).map(({ name }) => name);
}

/** Volta's pin, else the Node that is running, unless the package says that it needs another. */
function nodeVersion(manifests: (Table | undefined)[]): string {
  const first = (field: string): string | undefined =>
    manifests.map((one) => textAt(one, field, "node")).find(Boolean);
  const needed = first("engines") ?? "*";
  return (
    first("volta") ??
    (versionMatches(process.versions.node, needed) === "false" ? needed : process.versions.node)
  );
}

import { basename, dirname, join, relative } from "node:path";
import { versionMatches } from "../../../conditions/index.ts";
import { entriesAt, listAt, type ProjectFiles, type Table, textAt, valueAt } from "../project-files.ts";
import type { Dependencies, Findings, PackageFolders } from "./ecosystem.ts";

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
  const catalogs = await readCatalogs(files, folders, manifests, declared);
  for (const [name, written] of declared) {
    const range = catalogs(name, written) ?? written;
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
    runtimes: runtimesOf(manifests),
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
    const allowed = devEngines(manifests[index], "packageManager").map(({ name }) => name);
    const named = textAt(manifests[index], "packageManager")?.match(/^[a-z]+/)?.[0];
    const shown = Object.entries(signs).find(([name]) => files.has(join(folder, name)))?.[1];
    const manager = named ?? allowed.find((name) => name === shown) ?? allowed[0] ?? shown;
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

/** The range that `catalog:` or `catalog:NAME` stands for in Yarn's, pnpm's or Bun's settings. */
async function readCatalogs(
  files: ProjectFiles,
  folders: string[],
  manifests: (Table | undefined)[],
  declared: Map<string, string>,
): Promise<(name: string, range: string) => string | undefined> {
  if (![...declared.values()].some((range) => range.startsWith("catalog:"))) return () => undefined;
  const paths = [".yarnrc.yml", "pnpm-workspace.yaml"].map((name) => files.find(folders, name));
  const settings = [
    ...(await Promise.all(paths.map((path) => files.table(path, "yaml")))),
    ...manifests.flatMap((manifest) => [manifest?.workspaces, manifest]),
  ];
  return (name, range) => {
    if (!range.startsWith("catalog:")) return undefined;
    const catalog = range.slice("catalog:".length).trim() || "default";
    const places = [["catalogs", catalog], ...(catalog === "default" ? [["catalog"]] : [])];
    return settings.flatMap((one) => places.map((place) => textAt(one, ...place, name))).find(Boolean);
  };
}

/** Volta's pin, else the Node that is running, unless the package needs another Node or is run by something else. */
function runtimesOf(manifests: (Table | undefined)[]): Record<string, string | undefined> {
  const first = (field: string): string | undefined =>
    manifests.map((one) => textAt(one, field, "node")).find(Boolean);
  const allowed = manifests.map((one) => devEngines(one, "runtime")).find((list) => list.length > 0) ?? [];
  const runtimes = Object.fromEntries(allowed.map(({ name, version }) => [name, version]));
  if (allowed.length > 0 && !("node" in runtimes)) return runtimes;
  const needed = runtimes.node ?? first("engines") ?? "*";
  const running = process.versions.node;
  return {
    ...runtimes,
    node: first("volta") ?? (versionMatches(running, needed) === "false" ? needed : running),
  };
}

/** A field of `devEngines` holds one choice, or a list of those that will do. */
function devEngines(manifest: Table | undefined, field: string): { name: string; version?: string }[] {
  return [valueAt(manifest, "devEngines", field)].flat().flatMap((choice) => {
    const name = textAt(choice, "name");
    return name && /^[a-z]+$/.test(name) ? [{ name, version: textAt(choice, "version") }] : [];
  });
}

/** Each lockfile's tool. npm's comes last, since it is the one that gets made by accident. */
const NODE_LOCKFILES = {
  "pnpm-lock.yaml": "pnpm",
  "yarn.lock": "yarn",
  "bun.lock": "bun",
  "bun.lockb": "bun",
  "npm-shrinkwrap.json": "npm",
  "package-lock.json": "npm",
};

/** The version that a dependency, declared with this range, is locked at. */
type Locked = (name: string, range: string) => string | undefined;

async function lockedVersions(
  files: ProjectFiles,
  folders: PackageFolders,
  tool: string | undefined,
): Promise<Locked> {
  const names = Object.entries(NODE_LOCKFILES).flatMap(([name, owner]) => (owner === tool ? [name] : []));
  const path = files.find(folders, ...names);
  if (!path || basename(path) === "bun.lockb") return () => undefined;
  // The packages whose dependencies this one can reach, as the lockfile names them: nearest first.
  const members = folders
    .slice(0, folders.indexOf(dirname(path)) + 1)
    .map((folder) => relative(dirname(path), folder).replaceAll("\\", "/"));

  if (tool === "yarn") return fromYarn(await files.table(path, parseYarnLock));
  if (tool === "pnpm") return fromPnpm(await files.table(path, parsePnpmImporters), members);
  if (tool === "npm") return fromNpm(await files.table(path, "json"), members);
  const owner = textAt(await files.table(join(folders[0], "package.json"), "json"), "name");
  // Bun writes JSON with trailing commas.
  return fromBun(
    await files.table(path, async (text) => JSON.parse(text.replace(/,(?=\s*[}\]])/g, ""))),
    owner,
  );
}

function fromNpm(lock: unknown, members: string[]): Locked {
  return (name) =>
    members
      .map((member) => textAt(lock, "packages", `${member && `${member}/`}node_modules/${name}`, "version"))
      .find(Boolean) ?? textAt(lock, "dependencies", name, "version");
}

function fromPnpm(lock: unknown, members: string[]): Locked {
  const importers = members.map(
    (member) => valueAt(lock, "importers", member || ".") ?? (member ? {} : lock),
  );
  return (name) =>
    importers
      .flatMap((importer) =>
        ["dependencies", "devDependencies", "optionalDependencies"].map((field) =>
          valueAt(importer, field, name),
        ),
      )
      .map((entry) => (textAt(entry, "version") ?? textAt(entry))?.match(/^\d[^(_]*/)?.[0])
      .find(Boolean);
}

/** Nearly all of the file is the tree of packages, which is slow to parse and not needed. */
async function parsePnpmImporters(text: string): Promise<unknown> {
  const { parse } = await import("yaml");
  const lastDocument = text.split(/^---\n/m).at(-1) ?? "";
  return parse(lastDocument.split(/^packages:/m)[0] ?? "", { logLevel: "error" });
}

async function parseYarnLock(text: string): Promise<unknown> {
  const { parseSyml } = await import("@yarnpkg/parsers");
  // The parser knows Yarn 1's format by its opening comment, which Yarn 1 itself doesn't need.
  const opening = /^ {2}version "/m.test(text) ? "# yarn lockfile v1\n" : "";
  return parseSyml(opening + text.replace(/(?<! ) +$/gm, ""));
}

/** Each key lists the `name@range` descriptors that are locked at one version. */
function fromYarn(lock: unknown): Locked {
  const versions = new Map(
    entriesAt(lock).flatMap(([key, entry]) =>
      key.split(/, */).map((descriptor) => [descriptor, textAt(entry, "version")] as const),
    ),
  );
  return (name, range) => versions.get(`${name}@${range}`) ?? versions.get(`${name}@npm:${range}`);
}

function fromBun(lock: unknown, owner: string | undefined): Locked {
  return (name) =>
    [`${owner}/${name}`, name]
      .map((key) => textAt(listAt(lock, "packages", key)[0])?.match(/.@(\d[^@]*)$/)?.[1])
      .find(Boolean);
}

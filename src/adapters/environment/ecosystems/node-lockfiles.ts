import { basename, dirname, join, relative } from "node:path";
import { listAt, type ProjectFiles, textAt, valueAt } from "../project-files.ts";
import type { PackageFolders } from "./ecosystem.ts";

/** Each lockfile's tool. npm's comes last, since it is the one that gets made by accident. */
export const NODE_LOCKFILES = {
  "pnpm-lock.yaml": "pnpm",
  "yarn.lock": "yarn",
  "bun.lock": "bun",
  "bun.lockb": "bun",
  "npm-shrinkwrap.json": "npm",
  "package-lock.json": "npm",
};

/** The version that a dependency, declared with this range, is locked at. */
type Locked = (name: string, range: string) => string | undefined;

export async function lockedVersions(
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

  if (tool === "yarn") return fromYarn(files.text(path) ?? "");
  if (tool === "pnpm") return fromPnpm(await files.table(path, parsePnpmImporters), members);
  if (tool === "npm") return fromNpm(await files.table(path, "json"), members);
  const owner = textAt(await files.table(join(folders[0], "package.json"), "json"), "name");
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

/** Reads both Yarn's first format and its YAML one: a line of `name@range` descriptors, then their version. */
function fromYarn(lock: string): Locked {
  const versions = new Map<string, string>();
  let descriptors: string[] = [];
  for (const line of lock.split("\n")) {
    if (/^[^\s#]/.test(line)) descriptors = line.trimEnd().replace(/"|:$/g, "").split(", ");
    const version = /^ {2}version:? "?([^"\s]+)/.exec(line)?.[1];
    if (version) for (const descriptor of descriptors) versions.set(descriptor, version);
  }
  return (name, range) => versions.get(`${name}@${range}`) ?? versions.get(`${name}@npm:${range}`);
}

function fromBun(lock: unknown, owner: string | undefined): Locked {
  return (name) =>
    [`${owner}/${name}`, name]
      .map((key) => textAt(listAt(lock, "packages", key)[0])?.match(/.@(\d[^@]*)$/)?.[1])
      .find(Boolean);
}

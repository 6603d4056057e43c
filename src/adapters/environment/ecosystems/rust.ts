import { join } from "node:path";
import { versionMatches } from "../../../conditions/index.ts";
import { entriesAt, listAt, type ProjectFiles, textAt, valueAt } from "../project-files.ts";
import type { Dependencies, Findings, PackageFolders } from "./ecosystem.ts";

const DEPENDENCY_TABLES = ["build-dependencies", "dev-dependencies", "dependencies"];

export async function rust(files: ProjectFiles, folders: PackageFolders): Promise<Findings> {
  const manifests = await Promise.all(
    folders.map((folder) => files.table(join(folder, "Cargo.toml"), "toml")),
  );
  const [manifest] = manifests;
  const workspace = manifests.map((one) => valueAt(one, "workspace")).find(Boolean);
  const locked = lockedVersions(await files.table(files.find(folders, "Cargo.lock"), "toml"));
  const toolchain = await files.table(files.find(folders, "rust-toolchain.toml"), "toml");
  const oldest = textAt(manifest, "package", "rust-version") ?? textAt(workspace, "package", "rust-version");

  const sections = [
    valueAt(manifest, "workspace"),
    ...entriesAt(manifest, "target").map(([, target]) => target),
    manifest,
  ];
  const dependencies: Dependencies = new Map();
  for (const [key, own] of sections.flatMap((section) =>
    DEPENDENCY_TABLES.flatMap((name) => entriesAt(section, name)),
  )) {
    const entry = valueAt(own, "workspace") ? valueAt(workspace, "dependencies", key) : own;
    const name = textAt(entry, "package") ?? key;
    const range = asRange(textAt(entry) ?? textAt(entry, "version") ?? "*");
    const versions = locked.get(name) ?? [];
    dependencies.set(
      name,
      versions.findLast((version) => versionMatches(version, range) === "true") ?? range,
    );
  }
  return {
    lang: ["rust"],
    package_manager: "cargo",
    test_runner: ["cargo"],
    runtimes: {
      rust: textAt(toolchain, "toolchain", "channel")?.match(/^\d[\d.]*/)?.[0] ?? (oldest && `>=${oldest}`),
    },
    dependencies,
    complete: valueAt(manifest, "package") !== undefined,
  };
}

function lockedVersions(lock: unknown): Map<string | undefined, string[]> {
  const versions = new Map<string | undefined, string[]>();
  for (const crate of listAt(lock, "package")) {
    const [name, version = ""] = [textAt(crate, "name"), textAt(crate, "version")];
    if (!versions.get(name)?.push(version)) versions.set(name, [version]);
  }
  return versions;
}

/** To Cargo a bare version is a caret range. */
function asRange(requirement: string): string {
  return requirement
    .split(",")
    .map((clause) =>
      clause
        .replace(/\s/g, "")
        .replace(/^(?=\d[^*]*$)/, "^")
        .replace(/^=/, ""),
    )
    .join(" ");
}

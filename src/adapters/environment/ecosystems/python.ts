import { basename, join } from "node:path";
import { entriesAt, listAt, type ProjectFiles, type Table, textAt, valueAt } from "../project-files.ts";
import type { Dependencies, Findings, PackageFolders } from "./ecosystem.ts";
import { asRange, declaredRequirements, packageName } from "./python-requirements.ts";
import { readVenv } from "./python-venv.ts";

const LOCKFILES: Record<string, string> = {
  "uv.lock": "uv",
  "poetry.lock": "poetry",
  "pdm.lock": "pdm",
  "Pipfile.lock": "pipenv",
};

export async function python(files: ProjectFiles, folders: PackageFolders): Promise<Findings> {
  const [folder] = folders;
  const pyproject = await files.table(join(folder, "pyproject.toml"), "toml");
  const declared = await declaredRequirements(files, folder, pyproject);
  const lockfile = files.find(folders, ...Object.keys(LOCKFILES));
  const locked = await lockedVersions(files, lockfile);
  const venv = readVenv(files, folders);

  // A workspace's lockfile also holds what only its other members need.
  const isOwnLock = lockfile !== undefined && lockfile === join(folder, basename(lockfile));
  const fromLock = [...locked].filter(([name]) => isOwnLock || declared.dependencies.has(name));
  const dependencies = new Map([...declared.dependencies, ...fromLock, ...(venv?.installed ?? [])]);
  const needed =
    textAt(pyproject, "project", "requires-python") ??
    textAt(pyproject, "tool", "poetry", "dependencies", "python");
  return {
    lang: ["python"],
    package_manager:
      LOCKFILES[basename(lockfile ?? "")] ?? packageManager(files, folder, pyproject, venv?.installer),
    test_runner: testRunners(files, folder, pyproject, dependencies),
    runtimes: { python: needed && asRange(needed) },
    dependencies,
    complete: venv ? venv.isolated && (declared.complete || venv.installed.size > 0) : declared.complete,
  };
}

async function lockedVersions(files: ProjectFiles, lockfile: string | undefined): Promise<Dependencies> {
  if (lockfile?.endsWith("Pipfile.lock")) {
    const lock = await files.table(lockfile, "json");
    const entries = [...entriesAt(lock, "develop"), ...entriesAt(lock, "default")];
    return new Map(
      entries.map(([name, entry]) => [packageName(name), asRange(textAt(entry, "version") ?? "")]),
    );
  }
  const versions = new Map<string, Set<string>>();
  for (const entry of listAt(await files.table(lockfile, "toml"), "package")) {
    const [name, version] = [packageName(textAt(entry, "name") ?? ""), textAt(entry, "version")];
    if (name && version) versions.set(name, (versions.get(name) ?? new Set<string>()).add(version));
  }
  // A lock for several Pythons may hold several versions of one package.
  return new Map([...versions].map(([name, locked]) => [name, [...locked].join(" || ")]));
}

function packageManager(
  files: ProjectFiles,
  folder: string,
  pyproject: Table | undefined,
  installer: string | undefined,
): string | undefined {
  const configured = ["uv", "poetry", "pdm"].find((tool) => valueAt(pyproject, "tool", tool));
  if (configured) return configured;
  if (files.has(join(folder, "Pipfile"))) return "pipenv";
  return installer ?? (files.find([folder], "requirements.txt", "setup.py", "setup.cfg") && "pip");
}

function testRunners(
  files: ProjectFiles,
  folder: string,
  pyproject: Table | undefined,
  dependencies: Dependencies,
): string[] {
  const usesPytest =
    dependencies.has("pytest") ||
    valueAt(pyproject, "tool", "pytest") ||
    files.find([folder], "pytest.ini", "conftest.py", "tests/conftest.py") ||
    ["setup.cfg", "tox.ini"].some((name) =>
      /^\[(?:tool:)?pytest\]/m.test(files.text(join(folder, name)) ?? ""),
    );
  if (usesPytest) return ["pytest"];
  if (files.has(join(folder, "manage.py"))) return ["django"];
  const samples = [folder, join(folder, "tests"), join(folder, "test")]
    .flatMap((place) => files.list(place).map((name) => join(place, name)))
    .filter((path) => /^test.*\.py$|_test\.py$/.test(basename(path)))
    .slice(0, 3)
    .map((path) => files.text(path) ?? "");
  const imports = (runner: string): boolean =>
    samples.some((source) => source.includes(`import ${runner}`) || source.includes(`from ${runner} import`));
  return ["pytest", "unittest"].filter(imports).slice(0, 1);
}

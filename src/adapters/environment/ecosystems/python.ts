import { basename, dirname, join, resolve } from "node:path";
import { entriesAt, listAt, type ProjectFiles, type Table, textAt, valueAt } from "../project-files.ts";
import { CONDA_FILES, condaRequirements } from "./conda.ts";
import type { Dependencies, Findings, PackageFolders } from "./ecosystem.ts";

const LOCKFILES: Record<string, string> = {
  "uv.lock": "uv",
  "poetry.lock": "poetry",
  "pdm.lock": "pdm",
  "Pipfile.lock": "pipenv",
};

export async function python(files: ProjectFiles, folders: PackageFolders): Promise<Findings> {
  const [folder] = folders;
  const pyproject = await files.table(join(folder, "pyproject.toml"), "toml");
  const conda = await condaRequirements(files, folder);
  const declared = await declaredRequirements(files, folder, pyproject, conda ?? []);
  const pinned = declared.dependencies.get("python");
  declared.dependencies.delete("python");
  const usesPixi = valueAt(pyproject, "tool", "pixi") !== undefined || files.has(join(folder, "pixi.toml"));
  // Conda has its own names for some packages, such as pytorch for torch, so none is known to be absent.
  const onlyPyPi = !usesPixi && !files.find([folder], ...CONDA_FILES);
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
      LOCKFILES[basename(lockfile ?? "")] ??
      (usesPixi ? "pixi" : conda && "conda") ??
      packageManager(files, folder, pyproject, venv?.installer),
    test_runner: testRunners(files, folder, pyproject, dependencies),
    runtimes: { python: pinned ?? (needed && asRange(needed)) },
    dependencies,
    complete:
      onlyPyPi &&
      (venv ? venv.isolated && (declared.complete || venv.installed.size > 0) : declared.complete),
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

interface Declared {
  dependencies: Dependencies;
  /** Nothing is declared where only running code would find it. */
  complete: boolean;
}

const REQUIREMENT = /^([a-z\d][\w.-]*) *(?:\[[^\]]*\] *)?(?:\(?([<>=!~][^;)]*)|[@;]|$)/i;

/** What `pyproject.toml`, `Pipfile` and the requirements files in `folder` ask for. */
async function declaredRequirements(
  files: ProjectFiles,
  folder: string,
  pyproject: Table | undefined,
  fromConda: string[],
): Promise<Declared> {
  const pipfile = await files.table(join(folder, "Pipfile"), "toml");
  const lists = [
    ...files.list(folder).filter((name) => /requirements/i.test(name)),
    ...files.list(join(folder, "requirements")).map((name) => join("requirements", name)),
  ].filter((name) => name.endsWith(".txt"));
  const seen = new Set<string>();
  const lines = [
    ...pyprojectLines(pyproject),
    ...lists.flatMap((name) => requirementLines(files, join(folder, name), seen)),
    ...fromConda,
  ];

  const dependencies: Dependencies = new Map();
  for (const [name, constraint] of tabledRequirements(pyproject, pipfile)) {
    dependencies.set(packageName(name), asRange(textAt(constraint) ?? textAt(constraint, "version") ?? ""));
  }
  const requirements = lines.map((line) => REQUIREMENT.exec(line));
  for (const [, name = "", specifier = ""] of requirements.filter((found) => found !== null)) {
    dependencies.set(packageName(name), asRange(specifier) ?? dependencies.get(packageName(name)));
  }

  const inPyproject =
    (valueAt(pyproject, "project") ?? valueAt(pyproject, "tool", "poetry")) !== undefined &&
    !listAt(pyproject, "project", "dynamic").some((field) => textAt(field)?.endsWith("dependencies"));
  const unread = ["setup.py", "setup.cfg"]
    .map((name) => join(folder, name))
    .filter((path) => files.has(path))
    .map((path) => files.text(path))
    .some((text) => text === undefined || /_requires?\b/.test(text));
  const broken =
    (!pyproject && files.has(join(folder, "pyproject.toml"))) ||
    (!pipfile && files.has(join(folder, "Pipfile")));
  const listed = inPyproject || pipfile !== undefined || lists.length > 0;
  return { dependencies, complete: listed && !unread && !broken && !requirements.includes(null) };
}

function packageName(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, "-");
}

/** A Python or Poetry specifier as an npm range that admits at least as much. Undefined if it admits anything. */
function asRange(specifier: string): string | undefined {
  const clauses = specifier.split(",").flatMap((clause) => {
    const text = clause.replace(/\s/g, "");
    if (text.startsWith("!=") || text === "*") return [];
    if (/^~=\d+\.\d+$/.test(text)) return [`>=${text.slice(2)} <${Number.parseInt(text.slice(2), 10) + 1}`];
    return [
      text
        .replace(/^~=/, "~")
        .replace(/^={2,3}/, "")
        .replace(/^>(?=\d+(?:\.\d+)?$)/, ">=")
        .replace(/\.\*$/, ""),
    ];
  });
  return clauses.join(" ") || undefined;
}

function pyprojectLines(pyproject: Table | undefined): string[] {
  const groups = [
    ...entriesAt(pyproject, "project", "optional-dependencies"),
    ...entriesAt(pyproject, "dependency-groups"),
    ...entriesAt(pyproject, "tool", "pdm", "dev-dependencies"),
  ];
  return [
    ...groups.flatMap(([, group]) => listAt(group)),
    ...entriesAt(pyproject, "tool", "hatch", "envs").flatMap(([, env]) => [
      ...listAt(env, "dependencies"),
      ...listAt(env, "extra-dependencies"),
    ]),
    ...listAt(pyproject, "tool", "uv", "dev-dependencies"),
    ...listAt(pyproject, "project", "dependencies"),
  ].flatMap((line) => textAt(line)?.trim() ?? []);
}

function tabledRequirements(pyproject: Table | undefined, pipfile: Table | undefined): [string, unknown][] {
  const poetry = valueAt(pyproject, "tool", "poetry");
  return [
    ...entriesAt(poetry, "group").flatMap(([, group]) => entriesAt(group, "dependencies")),
    ...entriesAt(poetry, "dev-dependencies"),
    ...entriesAt(poetry, "dependencies"),
    ...entriesAt(pipfile, "dev-packages"),
    ...entriesAt(pipfile, "packages"),
  ].filter(([name]) => name !== "python");
}

/** A file's requirements, with those that it includes. An include that can't be read stays as a line that is none. */
function requirementLines(files: ProjectFiles, path: string, seen: Set<string>): string[] {
  if (seen.has(path)) return [];
  seen.add(path);
  const text = files.text(path);
  if (text === undefined) return ["-r"];
  return text
    .replaceAll("\\\n", " ")
    .split("\n")
    .map((line) => line.replace(/(?:^|\s)#.*|\s--hash.*/, "").trim())
    .flatMap((line) => {
      const included = /^(?:-r|--requirement)[ =]*(\S+)/.exec(line)?.[1];
      if (included) return requirementLines(files, resolve(dirname(path), included), seen);
      const egg = /#egg=([\w.-]+)/.exec(line)?.[1];
      const addsNothing = line === "" || /^-e \.(?:\[|$)|^-(?!e|-editable)/.test(line);
      return addsNothing ? [] : [egg ?? line];
    });
}

interface Venv {
  version: string | undefined;
  installer: "uv" | "pip";
  installed: Dependencies;
  /** It can't see the system's packages. */
  isolated: boolean;
}

const USUAL_NAMES = [".venv", "venv", "env", ".env", ".virtualenv"];

/** The virtual environment in the nearest of `folders` that has one. */
export function readVenv(files: ProjectFiles, folders: string[]): Venv | undefined {
  const path = files.find(folders, ...USUAL_NAMES.map((name) => join(name, "pyvenv.cfg")));
  const config = files.text(path);
  if (path === undefined || config === undefined) return undefined;

  const lib = join(dirname(path), "lib");
  const sites = [join(dirname(path), "Lib"), ...files.list(lib).map((name) => join(lib, name))];
  const installed: Dependencies = new Map();
  for (const entry of sites.flatMap((site) => files.list(join(site, "site-packages")))) {
    const [, name, version] = /^([^-]+)-(\d[^-]*)(?:-py[\d.]+)?\.(?:dist|egg)-info$/.exec(entry) ?? [];
    if (name) installed.set(packageName(name), version);
  }
  return {
    version: /^version(?:_info)? *= *(\d+(?:\.\d+){0,2})/m.exec(config)?.[1],
    installer: /^uv *=/m.test(config) ? "uv" : "pip",
    installed,
    isolated: !/^include-system-site-packages *= *true/im.test(config),
  };
}

import { dirname, join, resolve } from "node:path";
import { entriesAt, listAt, type ProjectFiles, type Table, textAt, valueAt } from "../project-files.ts";
import type { Dependencies } from "./ecosystem.ts";

interface Declared {
  dependencies: Dependencies;
  /** Nothing is declared where only running code would find it. */
  complete: boolean;
}

const REQUIREMENT = /^([a-z\d][\w.-]*) *(?:\[[^\]]*\] *)?(?:\(?([<>=!~][^;)]*)|[@;]|$)/i;

/** What `pyproject.toml`, `Pipfile` and the requirements files in `folder` ask for. */
export async function declaredRequirements(
  files: ProjectFiles,
  folder: string,
  pyproject: Table | undefined,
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

export function packageName(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, "-");
}

/** A Python or Poetry specifier as an npm range that admits at least as much. Undefined if it admits anything. */
export function asRange(specifier: string): string | undefined {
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
  ];
  return [
    ...groups.flatMap(([, group]) => listAt(group)),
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

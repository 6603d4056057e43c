import { canonicalKey } from "../../conditions/keys.ts";
import { readRange } from "../../conditions/version-range.ts";
import type { Environment } from "../../core/records/environment.ts";
import type { Ecosystem, Findings, PackageFolders } from "./ecosystems/ecosystem.ts";
import { go } from "./ecosystems/go.ts";
import { maven } from "./ecosystems/maven.ts";
import { node } from "./ecosystems/node.ts";
import { python } from "./ecosystems/python.ts";
import { rust } from "./ecosystems/rust.ts";
import { pinnedRuntimes } from "./pinned-runtimes.ts";
import type { ProjectFiles } from "./project-files.ts";
import { rendererOf } from "./renderer.ts";

/** For a language whose dependencies are not read, and so stay unknown. */
const only =
  (lang: string, package_manager: string): Ecosystem =>
  async () => ({ lang: [lang], package_manager });

const ECOSYSTEMS: [Ecosystem, ...manifests: string[]][] = [
  [node, "package.json"],
  [
    python,
    "pyproject.toml",
    "requirements.txt",
    "setup.py",
    "setup.cfg",
    "Pipfile",
    ".venv/pyvenv.cfg",
    "venv/pyvenv.cfg",
  ],
  [rust, "Cargo.toml"],
  [go, "go.mod"],
  [maven, "pom.xml"],
  [only("java", "gradle"), "build.gradle", "build.gradle.kts"],
  [only("ruby", "bundler"), "Gemfile"],
  [only("php", "composer"), "composer.json"],
  [only("typescript", "deno"), "deno.json"],
];

/** The facts of the nearest package at or above `folders[0]`, given the folders up to the project's top. */
export async function readPackageFacts(files: ProjectFiles, folders: PackageFolders): Promise<Environment> {
  const ecosystemsIn = (folder: string): Ecosystem[] =>
    ECOSYSTEMS.filter(([, ...manifests]) => files.find([folder], ...manifests)).map(
      ([ecosystem]) => ecosystem,
    );
  const nearest = Math.max(
    0,
    folders.findIndex((folder) => ecosystemsIn(folder).length > 0),
  );
  const [home = folders[0], ...above] = folders.slice(nearest);
  const findings = await Promise.all(ecosystemsIn(home).map((read) => read(files, [home, ...above])));

  const dependencies = new Map(findings.flatMap((found) => [...(found.dependencies ?? [])]));
  const runtimes = Object.assign(
    {},
    ...findings.map((found) => found.runtimes),
    pinnedRuntimes(files, folders),
  );
  const complete = findings.length > 0 && findings.every((found) => found.complete);
  // A manifest that couldn't be read may name a canvas library, so its pages alone don't show plain DOM.
  const renderer = rendererOf(files, home, dependencies);
  const isDoubtful =
    renderer === "dom" && findings.some((found) => found.lang.includes("javascript") && !found.complete);

  const facts = [
    ...(["lang", "package_manager", "module_type", "test_runner"] as const).map((key) => [
      key,
      combined(findings, key),
    ]),
    ["renderer", isDoubtful ? undefined : renderer],
    ...Object.entries<string | undefined>(runtimes).map(([name, version]) => [
      canonicalKey(`runtime.${name}`),
      asVersion(version),
    ]),
    ...[...dependencies].map(([name, version]) => [canonicalKey(`dep.${name}`), asVersion(version) ?? true]),
    ["dep.*", complete ? null : undefined],
  ];
  return Object.fromEntries(facts.filter(([, fact]) => fact !== undefined));
}

/** One value, or a list where a package has several. */
function combined(
  findings: Findings[],
  key: "lang" | "package_manager" | "module_type" | "test_runner",
): string | string[] | undefined {
  const values = [...new Set(findings.flatMap((found) => found[key] ?? []))];
  return values.length > 1 ? values : values[0];
}

/** Whatever else a manifest has in a version's place (a tag, a path, a URL with a token in it) is not kept. */
function asVersion(text: string | undefined): string | undefined {
  return text !== undefined && /\d/.test(text) && readRange(text) ? text : undefined;
}

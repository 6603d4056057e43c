import { dirname, join } from "node:path";
import { canonicalKey, inModernJava, readRange } from "../../conditions/index.ts";
import type { Environment } from "../../core/records/environment.ts";
import { CONDA_FILES } from "./ecosystems/conda.ts";
import { dotnet } from "./ecosystems/dotnet.ts";
import type { Dependencies, Ecosystem, Findings, PackageFolders } from "./ecosystems/ecosystem.ts";
import { go } from "./ecosystems/go.ts";
import { gradle } from "./ecosystems/gradle.ts";
import { maven } from "./ecosystems/maven.ts";
import { node } from "./ecosystems/node.ts";
import { python, readVenv } from "./ecosystems/python.ts";
import { rust } from "./ecosystems/rust.ts";
import { pinnedRuntimes } from "./pinned-runtimes.ts";
import type { ProjectFiles } from "./project-files.ts";

/** For a language whose dependencies are not read, and so stay unknown. */
const only =
  (lang: string, package_manager: string): Ecosystem =>
  async () => ({ lang: [lang], package_manager });

/** A manifest is named by its path, or by a pattern for its name. */
const ECOSYSTEMS: [Ecosystem, ...manifests: (string | RegExp)[]][] = [
  [node, "package.json"],
  [
    python,
    "pyproject.toml",
    "requirements.txt",
    "setup.py",
    "setup.cfg",
    "Pipfile",
    "pixi.toml",
    ...CONDA_FILES,
    ".venv/pyvenv.cfg",
    "venv/pyvenv.cfg",
  ],
  [rust, "Cargo.toml"],
  [go, "go.mod", "go.work"],
  [maven, "pom.xml"],
  [gradle, "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"],
  [dotnet, /\.(?:(?:cs|fs|vb)proj|slnx?)$/],
  [only("ruby", "bundler"), "Gemfile"],
  [only("php", "composer"), "composer.json"],
  [only("typescript", "deno"), "deno.json", "deno.jsonc"],
  [only("scala", "sbt"), "build.sbt"],
  [only("elixir", "mix"), "mix.exs"],
  [only("swift", "swiftpm"), "Package.swift"],
  [only("dart", "pub"), "pubspec.yaml"],
];

/** The facts of the nearest package at or above `folders[0]`, given the folders up to the project's top. */
export async function readPackageFacts(files: ProjectFiles, folders: PackageFolders): Promise<Environment> {
  const has = (folder: string, manifest: string | RegExp): boolean =>
    typeof manifest === "string"
      ? files.has(join(folder, manifest))
      : files.list(folder).some((name) => manifest.test(name));
  const ecosystemsIn = (folder: string): Ecosystem[] =>
    ECOSYSTEMS.filter(([, ...manifests]) => manifests.some((manifest) => has(folder, manifest))).map(
      ([ecosystem]) => ecosystem,
    );
  const nearest = Math.max(
    0,
    folders.findIndex((folder) => ecosystemsIn(folder).length > 0),
  );
  const [home = folders[0], ...above] = folders.slice(nearest);
  const findings = await Promise.all(ecosystemsIn(home).map((read) => read(files, [home, ...above])));

  const dependencies = new Map(findings.flatMap((found) => [...(found.dependencies ?? [])]));
  const inVenv = readVenv(files, folders)?.version;
  const runtimes = Object.assign(
    {},
    ...findings.map((found) => found.runtimes),
    await pinnedRuntimes(files, folders),
    inVenv && { python: inVenv },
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
      asVersion(name === "java" && version ? inModernJava(version) : version),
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

const WEBGL_LIBRARIES =
  /^(?:three|babylonjs|playcanvas|regl|cesium|ogl|aframe|twgl\.js|deck\.gl|@(?:react-three|babylonjs|deck\.gl)\/.+)$/;
const CANVAS_LIBRARIES =
  /^(?:pixi\.js(?:-legacy)?|@pixi\/.+|phaser|(?:react-|vue-)?konva|fabric|p5|paper|excalibur|kaboom|kaplay|melonjs|easeljs|canvaskit-wasm)$/;
const DOM_LIBRARIES =
  /^(?:react-dom|preact|vue|svelte|solid-js|lit|jquery|next|nuxt|astro|alpinejs|htmx\.org|ember-source|@angular\/core)$/;

/** React draws to the DOM unless one of these gives it somewhere else to draw. */
const OTHER_REACT_HOSTS = ["react-native", "ink"];

const PAGE_FOLDERS = [".", "public", "src", "static", "www"];
const MOST_PAGES = 5;
const MOST_SCRIPTS = 5;

/**
 * What a package's interface is drawn with: `webgl` for 3D, `canvas` for 2D, `dom` for elements. Any sign of a
 * canvas outweighs a DOM framework around it. Undefined where nothing says.
 */
function rendererOf(files: ProjectFiles, folder: string, dependencies: Dependencies): string | undefined {
  const uses = (libraries: RegExp): boolean => [...dependencies.keys()].some((name) => libraries.test(name));
  if (uses(WEBGL_LIBRARIES)) return "webgl";
  if (uses(CANVAS_LIBRARIES)) return "canvas";

  const warned = files.warnings.length;
  const pages = pagesIn(files, folder);
  const shows = (sign: RegExp): boolean => pages.some((page) => sign.test(page));
  if (shows(/getContext\( ?["'`](?:experimental-)?webgl|\bthree(?:\.module)?(?:\.min)?\.js/)) return "webgl";
  if (shows(/<canvas\b|getContext\( ?["'`]2d|\b(?:pixi|phaser|konva)(?:\.min)?\.js/i)) return "canvas";
  // A page or a script that couldn't be read may be the one that draws on a canvas.
  if (files.warnings.length > warned) return undefined;
  const reactOnDom = dependencies.has("react") && !OTHER_REACT_HOSTS.some((host) => dependencies.has(host));
  if (uses(DOM_LIBRARIES) || reactOnDom) return "dom";
  return shows(/<(?:button|input|form|select|table|a|p|h[1-6]|ul|main)[\s>]/i) ? "dom" : undefined;
}

/** The package's entry pages, each followed by the local scripts that it loads. */
function pagesIn(files: ProjectFiles, folder: string): string[] {
  return PAGE_FOLDERS.flatMap((name) =>
    files.list(join(folder, name)).map((entry) => join(folder, name, entry)),
  )
    .filter((path) => /\.html?$/i.test(path))
    .slice(0, MOST_PAGES)
    .map((path) => {
      const page = files.text(path) ?? "";
      const scripts = [...page.matchAll(/\ssrc=["']([\w./-]{1,200}\.[cm]?[jt]sx?)["']/g)].slice(
        0,
        MOST_SCRIPTS,
      );
      return [page, ...scripts.map(([, source = ""]) => files.text(join(dirname(path), source)))].join("\n");
    });
}

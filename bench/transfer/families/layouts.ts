import type { Random } from "../../evolution/random.ts";
import type { Layout } from "../family.ts";

type Files = Layout["files"];

const NODE_EXTRAS = ["lodash", "dayjs", "zod", "chalk", "uuid", "debug"];
const PYTHON_EXTRAS = ["requests", "click", "attrs", "rich", "jinja2"];
const SPARE_FILES = {
  Dockerfile: "FROM scratch\n",
  "README.md": "# A generated project\n",
  ".editorconfig": "root = true\n",
  ".github/CODEOWNERS": "* @maintainers\n",
  "docs/index.md": "# Manual\n",
};

/** A whole number from 0 up to, but not including, `limit`. */
export function below(random: Random, limit: number): number {
  return Math.floor(random() * limit);
}

export function versionIn(random: Random, major: number): string {
  return `${major}.${below(random, 6)}.${below(random, 9)}`;
}

function extras(random: Random, names: readonly string[]): [string, string][] {
  return names.filter(() => random() < 0.4).map((name) => [name, versionIn(random, 1 + below(random, 4))]);
}

/** Files that any project may or may not have. */
export function clutter(random: Random): Files {
  return Object.fromEntries(Object.entries(SPARE_FILES).filter(() => random() < 0.5));
}

interface Manifest {
  dependencies?: Record<string, string>;
  [field: string]: unknown;
}

/** A Node package with a few unrelated dependencies. They are optional, so that an install without them succeeds. */
export function nodePackage(random: Random, manifest: Manifest = {}): Files {
  const peerDependencies = Object.fromEntries(extras(random, NODE_EXTRAS));
  const peerDependenciesMeta = Object.fromEntries(
    Object.keys(peerDependencies).map((name) => [name, { optional: true }]),
  );
  return {
    ...clutter(random),
    ...(random() < 0.5 && { "tsconfig.json": "{}\n" }),
    "package.json": JSON.stringify({
      name: "app",
      private: true,
      peerDependencies,
      peerDependenciesMeta,
      ...manifest,
    }),
  };
}

/** A small package in `node_modules`, with a program of its name if `script` is given. */
export function installed(name: string, version: string, script?: string): Files {
  return {
    [`node_modules/${name}/package.json`]: JSON.stringify({ name, version }),
    ...(script !== undefined && { [`node_modules/.bin/${name}`]: `#!/bin/sh\n${script}\n` }),
  };
}

export function requirements(random: Random, ...needed: string[]): Files {
  const lines = extras(random, PYTHON_EXTRAS).map(([name, version]) => `${name}==${version}`);
  return { ...clutter(random), "requirements.txt": `${[...needed, ...lines].join("\n")}\n` };
}

export function goModule(random: Random): Files {
  return { ...clutter(random), "go.mod": `module example.test/app\n\ngo 1.${19 + below(random, 3)}\n` };
}

export function crate(random: Random): Files {
  const manifest = `[package]\nname = "app"\nversion = "${versionIn(random, 0)}"\nedition = "2021"\n`;
  return { ...clutter(random), "Cargo.toml": manifest };
}

export const VENV = "python3 -m venv --without-pip .venv";

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { encodingOf } from "../files/decode-text.ts";
import { foldersAbove, statOf } from "../files/paths.ts";
import { findRepository } from "./repository.ts";

/** Files that make their folder a package. */
export const MANIFESTS = [
  "package.json",
  "deno.json",
  "pyproject.toml",
  "requirements.txt",
  "setup.py",
  "setup.cfg",
  "Pipfile",
  "Cargo.toml",
  "go.mod",
  "pom.xml",
  "build.gradle",
  "build.gradle.kts",
  "Gemfile",
  "composer.json",
  "environment.yml",
];

/** Files that gather the packages beneath them into one project, when they have this in them. */
const WORKSPACE_MARKS = {
  "pnpm-workspace.yaml": "",
  "go.work": "",
  "package.json": '"workspaces"',
  "Cargo.toml": "[workspace",
  "pyproject.toml": "[tool.uv.workspace]",
  "pom.xml": "<modules>",
  "settings.gradle": "include",
  "settings.gradle.kts": "include",
  "Directory.Packages.props": "",
};

/** The top of the working tree that `folder` is in. Outside git it is the workspace, else the nearest package. */
export function projectTop(folder: string): string {
  const repository = findRepository(folder);
  if (repository) return repository.top;
  const above = foldersAbove(folder);
  const holdsProject = (candidate: string): boolean =>
    [...MANIFESTS, "hardwon.config.json"].some((name) => statOf(join(candidate, name)));
  return above.find(isWorkspace) ?? above.find(holdsProject) ?? folder;
}

/** `folder` and those above it, up to the top of its project. */
export function foldersToTop(folder: string): string[] {
  const above = foldersAbove(folder);
  return above.slice(0, above.indexOf(projectTop(folder)) + 1);
}

function isWorkspace(folder: string): boolean {
  return Object.entries(WORKSPACE_MARKS).some(([name, mark]) => {
    const path = join(folder, name);
    try {
      if (!statOf(path)?.isFile()) return false;
      // A bad byte elsewhere in the file must not turn one project into several.
      const bytes = readFileSync(path);
      return new TextDecoder(encodingOf(bytes)).decode(bytes).includes(mark);
    } catch {
      // Detection reads the same file, and warns that it can't.
      return false;
    }
  });
}

import { type Dirent, readdirSync } from "node:fs";
import { homedir } from "node:os";

const MOST_ENTRIES = 40;
const PLAIN_NAME = /^[\w.@+-]{1,64}$/;

/** Configuration, lock files, wrappers and build descriptions, by their form: a dot first, no extension, or one of these. */
const SETS_UP =
  /^\.|^[^.]+$|\.(?:toml|ya?ml|xml|ini|cfg|lock|mk|cmake|build|bazel|gradle|kts|sln|csproj|nix|tf|work|ac|am|PL|sh)$|\.config\.\w+$|^(?:noxfile|manage|conftest)\.py$/;

/** What comes and goes with a build, an editor or a person, and what says nothing of how a project works. */
const INCIDENTAL =
  /^(?:\.(?:git(?:ignore|keep)?|env(?:\.local)?|ds_store|idea|vscode|claude|codex|cursor|gemini|next|tox|coverage|.*cache)|node_modules|__pycache__|build|dist|out|target|coverage|te?mp|logs?|readme|licen[cs]e|copying|notice|authors|changelog)$|\.egg-info$/i;

/**
 * The folders and set-up files at the top of a project, and in `folders[0]`. They set apart projects that no
 * manifest does, such as one with a `justfile` or a `vendor` folder. Sources, documents and a home's entries are left out.
 */
export function layoutOf(folders: readonly string[]): string[] {
  const listed = [...new Set([...folders.slice(-1), ...folders.slice(0, 1)])].filter(
    (folder) => folder !== homedir(),
  );
  const names = listed
    .flatMap(entriesOf)
    .filter((entry) => entry.isDirectory() || SETS_UP.test(entry.name))
    .map(({ name }) => name);
  return [...new Set(names)]
    .filter((name) => PLAIN_NAME.test(name) && !INCIDENTAL.test(name))
    .sort()
    .slice(0, MOST_ENTRIES);
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    // A folder that can't be listed leaves these facts unknown, as any file that isn't looked for is.
    return [];
  }
}

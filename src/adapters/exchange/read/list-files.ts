import { readdir, realpath } from "node:fs/promises";
import { join } from "node:path";
import { codeOf } from "../../../core/errors.ts";
import { MANIFESTS } from "../../environment/project-top.ts";
import { statOf } from "../../files/paths.ts";

const KNOWN_NAME =
  /^(?:(?:claude|agents|gemini)(?:\.\w+)?\.md|copilot-instructions\.md|\.cursorrules|.*\.mdc|(?:.*[._-])?(?:lessons|skillbook|reasoning_bank|mem0-export)\b.*\.(?:md|jsonl?|ya?ml))$/i;
const READABLE = /\.(?:md|mdc|markdown|txt|jsonl?|ya?ml|gz)$/i;
const FOREIGN_FOLDER =
  /^(?:node_modules|vendor|dist|build|target|venv|\.(?!(?:claude|agents|cursor|codex|gemini|github)$).*)$/;

/**
 * The files to import for a path. A skill's folder gives its SKILL.md. A project, which is full of other
 * documents, gives only files with the usual names, and so does any folder if `knownOnly` is set.
 */
export function listFiles(path: string, knownOnly = false): Promise<string[]> {
  const seen = new Set<string>();

  async function filesAt(at: string, isChoosy: boolean): Promise<string[]> {
    const names = await namesIn(at);
    if (!names) return [at];
    const real = await realpath(at);
    if (seen.has(real)) return [];
    seen.add(real);
    const skill = names.find((name) => name.toLowerCase() === "skill.md");
    if (skill) return [join(at, skill)];

    const choosy = isChoosy || names.some((name) => name === ".git" || MANIFESTS.includes(name));
    const files: string[] = [];
    for (const name of names) {
      const stats = statOf(join(at, name));
      const isWanted = stats?.isDirectory()
        ? !FOREIGN_FOLDER.test(name)
        : stats?.isFile() && (KNOWN_NAME.test(name) || (!choosy && READABLE.test(name)));
      if (isWanted) files.push(...(await filesAt(join(at, name), choosy)));
    }
    return files;
  }

  return filesAt(path, knownOnly);
}

/** Nothing for a path that can't be listed. Reading it as a file then works, or says what is wrong. */
async function namesIn(path: string): Promise<string[] | undefined> {
  try {
    return (await readdir(path)).sort();
  } catch (error) {
    if (codeOf(error) === undefined) throw error;
    return undefined;
  }
}

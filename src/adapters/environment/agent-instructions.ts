import { readFileSync } from "node:fs";
import { join } from "node:path";
import { encodingOf } from "../files/decode-text.ts";
import { statOf } from "../files/paths.ts";

const FILES = ["CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md", "GEMINI.md"];
const MOST_BYTES = 1_000_000;

/** A test of whether the instructions that coding agents read in these folders give a command. */
export function documentedIn(folders: readonly string[]): (command: string) => boolean {
  const paths = folders.flatMap((folder) => FILES.map((name) => join(folder, name)));
  const words = spaced(paths.map(textOf).join("\n"));
  return (command) => words.includes(spaced(command));
}

/** Whole words only, so that `npm run test:ci` doesn't give `npm run test`, while `npm test` does. */
function spaced(text: string): string {
  const words = text.toLowerCase().split(/[\s`"'*(),;]+|[.:](?=\s|$)/);
  return ` ${words.filter((word) => word !== "" && word !== "run").join(" ")} `;
}

function textOf(path: string): string {
  const stats = statOf(path);
  if (!stats?.isFile() || stats.size > MOST_BYTES) return "";
  try {
    const bytes = readFileSync(path);
    return new TextDecoder(encodingOf(bytes)).decode(bytes);
  } catch {
    // What can't be read has told the agent nothing either.
    return "";
  }
}

import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { decoded } from "../../core/fields.ts";
import type { HostName } from "../../hosts/names.ts";
import { hookWords, type Launcher } from "./launcher.ts";

const COMMAND = /^export const Hardwon = pluginFor\((\[.*\])\);\r?$/m;

/**
 * The file that makes a host load `module` of this Hardwon, or no text without a launcher. `present` is the file as
 * it stands: one that Hardwon did not write is never removed, and never replaced (a `SyntaxError`).
 */
export function pluginFile(
  present: string,
  host: HostName,
  module: string,
  launcher: Launcher | undefined,
): string {
  const isForeign = present.trim() !== "" && pluginCommand(present) === undefined;
  if (!launcher) return isForeign ? present : "";
  if (isForeign) throw new SyntaxError("it is a plugin that Hardwon did not write");
  return `// Written by \`hardwon init ${host}\`, and removed by \`hardwon uninstall\`.
import { pluginFor } from ${JSON.stringify(pathToFileURL(join(dirname(launcher.script), "..", module)).href)};

export const Hardwon = pluginFor(${JSON.stringify(hookWords(launcher, host))});
`;
}

/** The words by which such a file starts the hook. */
export function pluginCommand(text: string): string[] | undefined {
  const words = decoded(COMMAND.exec(text)?.[1]);
  return Array.isArray(words) ? words.map(String) : undefined;
}

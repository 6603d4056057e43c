import { basename, delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { realPath } from "../../adapters/files/paths.ts";
import { HOST_NAMES, type HostName } from "../../hosts/names.ts";

/** How a host starts this Hardwon. The paths are absolute, since a host's PATH is often not the shell's. */
export interface Launcher {
  node: string;
  script: string;
  db?: string | undefined;
  tenant?: string | undefined;
}

export function thisLauncher({ db, tenant }: Pick<Launcher, "db" | "tenant">): Launcher {
  const isFile = db !== undefined && !db.includes("://");
  return {
    node: lastingNode(),
    // As built: this code is in dist/command/.
    script: fileURLToPath(new URL("../bin/cli.js", import.meta.url)),
    db: isFile ? resolve(db) : db,
    tenant,
  };
}

/**
 * This Node, by a link on the PATH where there is one: Homebrew keeps its link through an upgrade, and removes the
 * folder behind it. fnm's links last only as long as their shell.
 */
function lastingNode(): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const links = folders
    .filter((folder) => isAbsolute(folder) && !/fnm_multishells|node_modules/.test(folder))
    .map((folder) => join(folder, basename(process.execPath)));
  return links.find((link) => realPath(link) === realPath(process.execPath)) ?? process.execPath;
}

export function mcpEntry(launcher: Launcher): { command: string; args: string[] } {
  return { command: launcher.node, args: argumentsFor(launcher, "mcp") };
}

export function hookWords(launcher: Launcher, host: HostName): string[] {
  return [launcher.node, ...argumentsFor(launcher, "hook", host)];
}

/** Hosts run a hook's command through a shell. */
export function hookCommand(launcher: Launcher, host: HostName, platform?: string): string {
  return commandLine(hookWords(launcher, host), platform);
}

export function commandLine(words: readonly string[], platform: string = process.platform): string {
  const [node = "", ...args] = words;
  // If an upgrade removes this Node, the shell goes on to the one on the host's PATH.
  if (platform !== "win32")
    return [
      `PATH=${quoteForPosix(dirname(node))}:"$PATH"`,
      ...[basename(node), ...args].map(quoteForPosix),
    ].join(" ");
  // A bare first word runs in cmd, PowerShell and Git Bash alike, and a quoted one does not.
  return ["node", ...args.map(quoteForWindows)].join(" ");
}

const HOOK_ARGUMENTS = ` hook (?:${HOST_NAMES.join("|")})(?: --(?:db|tenant) .+)?$`;
const OUR_HOOK = new RegExp(`(?:hardwon|[/\\\\]dist[/\\\\](?:bin[/\\\\])?cli\\.js)['"]?${HOOK_ARGUMENTS}`);

/** Also recognises the hooks of a Hardwon that was installed elsewhere, so that they are replaced and not doubled. */
export function isOurHook(command: unknown): boolean {
  return typeof command === "string" && OUR_HOOK.test(command);
}

/** Starts Hardwon exactly as a hook's command does, but only asks for its version. */
export function versionCommand(hook: string): string {
  return hook.replace(new RegExp(HOOK_ARGUMENTS), " --version");
}

function argumentsFor({ script, db, tenant }: Launcher, ...words: string[]): string[] {
  return [script, ...words, ...(db ? ["--db", db] : []), ...(tenant ? ["--tenant", tenant] : [])];
}

function quoteForPosix(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function quoteForWindows(word: string): string {
  if (/^[\w-]+$/.test(word)) return word;
  // Within double quotes, PowerShell and Git Bash would take `$RECYCLE` for a variable.
  const quote = /[$`]/.test(word) && !word.includes("'") ? "'" : '"';
  return quote + word.replaceAll("\\", "/") + quote;
}

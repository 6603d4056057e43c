import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { HOST_NAMES, type HostName } from "../hooks/hosts/installed-hooks.ts";

/** How a host starts this Hardwon. The paths are absolute, since a host's PATH is often not the shell's. */
export interface Launcher {
  node: string;
  script: string;
  db: string | undefined;
}

export function thisLauncher(db: string | undefined): Launcher {
  const isFile = db !== undefined && !db.includes("://");
  return {
    node: process.execPath,
    script: realpathSync(process.argv[1] ?? ""),
    db: isFile ? resolve(db) : db,
  };
}

export function mcpEntry(launcher: Launcher): { command: string; args: string[] } {
  return { command: launcher.node, args: argumentsFor(launcher, "mcp") };
}

/** Hosts run a hook's command through a shell. */
export function hookCommand(launcher: Launcher, host: HostName, platform: string = process.platform): string {
  const words = [launcher.node, ...argumentsFor(launcher, "hook", host)];
  if (platform !== "win32") return words.map(quoteForPosix).join(" ");
  // A bare first word runs in cmd, PowerShell and Git Bash alike, and a quoted one does not.
  return ["node", ...words.slice(1).map(quoteForWindows)].join(" ");
}

const OUR_HOOK = new RegExp(
  `(?:hardwon|[/\\\\]dist[/\\\\]cli\\.js)['"]? hook (?:${HOST_NAMES.join("|")})(?: --db .+)?$`,
);

/** Also recognises the hooks of a Hardwon that was installed elsewhere, so that they are replaced and not doubled. */
export function isOurHook(command: unknown): boolean {
  return typeof command === "string" && OUR_HOOK.test(command);
}

function argumentsFor({ script, db }: Launcher, ...words: string[]): string[] {
  return [script, ...words, ...(db === undefined ? [] : ["--db", db])];
}

function quoteForPosix(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function quoteForWindows(word: string): string {
  return /^[\w-]+$/.test(word) ? word : `"${word.replaceAll("\\", "/")}"`;
}

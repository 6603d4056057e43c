import { existsSync, readFileSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parse, stringify, TomlError } from "smol-toml";
import { lastFired } from "../../adapters/files/last-fired.ts";
import { statOf } from "../../adapters/files/paths.ts";
import { OWNER_ONLY, replaceFile } from "../../adapters/files/replace-file.ts";
import { codeOf, HardwonError, messageOf } from "../../core/errors.ts";
import { type Fields, fieldsOf, stringOf } from "../../core/fields.ts";
import { REFLECT_COMMAND } from "../../core/reflect-command.ts";
import type { SettingsFiles, Standing } from "../../hosts/host.ts";
import { HOSTS } from "../../hosts/index.ts";
import { HOST_NAMES, type HostName } from "../../hosts/names.ts";
import { JsonSettings, mergeHooks, mergeServer } from "./json-settings.ts";
import { commandLine, hookCommand, isOurHook, type Launcher, mcpEntry } from "./launcher.ts";
import { pluginCommand, pluginFile } from "./plugin-file.ts";

export interface FileChange {
  host: HostName;
  path: string;
  /** Empty for a file that doesn't exist. */
  before: string;
  after: string;
}

const BYTE_ORDER_MARK = "\ufeff";

/**
 * What must change for `host` to start `launcher`, or without one to start no Hardwon. It writes nothing, and
 * throws `invalid_input` for a file that it can't read with certainty.
 */
export function planChanges(host: HostName, launcher: Launcher | undefined): FileChange[] {
  const { hooks, mcp } = hostFiles(host);
  const wanted = HOSTS[host].settings;
  const server = launcher && mcpEntry(launcher);
  const command = slashCommand(host);

  function edit(path: string, text: string): string {
    if (path === command?.path) return commandFile(text, launcher ? command.text : "");
    if (path.endsWith(".toml")) return mergeTomlServer(text, server);
    if (path === hooks && "plugin" in wanted) return pluginFile(text, host, wanted.plugin, launcher);
    const settings = new JsonSettings(text);
    const untouched = settings.text;
    if (path === hooks && "entry" in wanted)
      mergeHooks(settings, wanted, launcher && hookCommand(launcher, host));
    if (path === mcp) mergeServer(settings, wanted, server);
    return settings.text === untouched ? text : settings.text;
  }

  return [...new Set([hooks, mcp, command?.path ?? mcp])].flatMap((path) => {
    try {
      const before = readSettings(path);
      const mark = before.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
      const after = mark + edit(path, before.slice(mark.length));
      return after === before ? [] : [{ host, path, before, after }];
    } catch (error) {
      if (!(error instanceof SyntaxError) && codeOf(error) === undefined) throw error;
      throw new HardwonError(
        "invalid_input",
        `Can't read ${path}: ${messageOf(error)}.`,
        "No file was changed. Mend it, then run this again.",
      );
    }
  });
}

function slashCommand(host: HostName): { path: string; text: string } | undefined {
  const { commands } = HOSTS[host].settings;
  if (!commands) return undefined;
  const path = join(hostFiles(host).folder, commands.path(REFLECT_COMMAND.name));
  return { path, text: commands.text(REFLECT_COMMAND) };
}

/** A command of the user's own that has the same name stays as it is. */
function commandFile(present: string, wanted: string): string {
  return present === "" || present.includes("reflection_prepare") ? wanted : present;
}

/** Hosts read UTF-8 only, and bytes that aren't would not survive an edit. */
export function readSettings(path: string): string {
  return existsSync(path)
    ? new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(path))
    : "";
}

/** A running host may rewrite its settings while the preview is being read, so they are compared again first. */
export function applyChanges(changes: readonly FileChange[]): void {
  const moved = changes.find(({ path, before }) => readSettings(path) !== before);
  if (moved)
    throw new HardwonError(
      "conflict",
      `${moved.path} changed in the meantime.`,
      "No file was changed. Run this again.",
    );
  for (const { host, path, after } of changes) {
    const isWhollyOurs = "plugin" in HOSTS[host].settings || path === slashCommand(host)?.path;
    if (after === "" && isWhollyOurs) rmSync(path);
    else replaceFile(path, after, OWNER_ONLY);
  }
}

/** The command that the host runs for Hardwon's hooks, if it has them. Throws as `planChanges` does. */
export function installedCommand(host: HostName): string | undefined {
  if (planChanges(host, undefined).length === 0) return undefined;
  const text = readSettings(hostFiles(host).hooks).trimStart();
  if ("plugin" in HOSTS[host].settings) {
    const words = pluginCommand(text);
    return words && commandLine(words);
  }
  const settings = new JsonSettings(text);
  const entries = Object.values(Object(settings.get(["hooks"]))).flat();
  return entries
    .flatMap((entry) => Object(entry).hooks ?? entry)
    .map((hook) => Object(hook).command)
    .find(isOurHook);
}

/** The program by which the host starts Hardwon's MCP server, if its settings name one. */
export function installedServer(host: HostName): string | undefined {
  const settings = readFields(hostFiles(host).mcp);
  const servers = settings[HOSTS[host].settings.servers?.field ?? "mcpServers"] ?? settings.mcp_servers;
  return stringOf([fieldsOf(fieldsOf(servers).hardwon).command].flat()[0]);
}

/** What the host's other settings say of Hardwon's hooks, in this folder. */
export function standingOf(host: HostName): Standing {
  const files = hostFiles(host);
  const has_fired = Number(lastFired(host)) > Number(statOf(files.hooks)?.mtime);
  const inspection = { home: homedir(), env: process.env, project: process.cwd(), files, has_fired };
  return HOSTS[host].settings.standing?.({ ...inspection, read: readFields, isOurs: isOurHook }) ?? {};
}

function readFields(path: string): Fields {
  try {
    const text = readSettings(path).trimStart();
    return path.endsWith(".toml")
      ? parse(text, { integersAsBigInt: "asNeeded" })
      : fieldsOf(new JsonSettings(text).get([]));
  } catch (cause) {
    const [problem] = messageOf(cause).split("\n");
    throw new HardwonError(
      "invalid_input",
      `Can't read ${path}: ${problem}.`,
      "Mend it, then run this again.",
      { cause },
    );
  }
}

function hostFiles(host: HostName): SettingsFiles {
  return HOSTS[host].settings.files({ home: homedir(), env: process.env, has: existsSync });
}

/** The hosts that this user has run. */
export function hostsInUse(): HostName[] {
  return HOST_NAMES.filter((host) => Object.values(hostFiles(host)).some((path) => existsSync(path)));
}

const OUR_TABLE = /^\s*\[\s*mcp_servers\s*\.\s*["']?hardwon["']?\s*[.\]]/;
const ANY_TABLE = /^\s*\[/;

/**
 * A TOML config with Hardwon's server set to `entry`, or removed. Lines are cut and appended so that comments
 * stay, and the result is parsed to prove that nothing else changed.
 */
function mergeTomlServer(text: string, entry: { command: string; args: string[] } | undefined): string {
  const { ours, rest } = split(text);
  const wanted = entry && { ...ours, ...entry };
  if (isDeepStrictEqual(ours, wanted)) return text;

  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const kept = withoutOurTable(text);
  const table = wanted
    ? `${stringify({ mcp_servers: { hardwon: wanted } }).trim()}\n`.replaceAll("\n", newline)
    : "";
  const merged = kept === "" || table === "" ? kept + table : `${kept}${newline}${table}`;

  const after = split(merged);
  if (isDeepStrictEqual(after, { ours: wanted, rest })) return merged;
  throw new SyntaxError("mcp_servers is written in a form that can't be edited safely");
}

function withoutOurTable(text: string): string {
  const kept: string[] = [];
  let inOurs = false;
  for (const line of text.split(/(?<=\n)/)) {
    if (ANY_TABLE.test(line)) {
      // The blank line above the table came with it.
      if (!inOurs && OUR_TABLE.test(line) && kept.at(-1)?.trim() === "") kept.pop();
      inOurs = OUR_TABLE.test(line);
    }
    if (!inOurs || line.trimStart().startsWith("#")) kept.push(line);
  }
  return kept.join("");
}

function split(text: string): { ours: object | undefined; rest: unknown } {
  try {
    const { mcp_servers = {}, ...settings } = structuredClone(parse(text, { integersAsBigInt: "asNeeded" }));
    const { hardwon, ...servers } = mcp_servers as Record<string, object | undefined>;
    return { ours: hardwon, rest: [settings, servers] };
  } catch (error) {
    throw error instanceof TomlError ? new SyntaxError(`it is not valid TOML on line ${error.line}`) : error;
  }
}

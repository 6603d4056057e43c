import { existsSync, readFileSync } from "node:fs";
import { codeOf, HardwonError, messageOf } from "../../core/errors.ts";
import type { HostName } from "../hooks/hosts/installed-hooks.ts";
import { hostFiles } from "./host-files.ts";
import { JsonSettings } from "./json-settings.ts";
import { hookCommand, type Launcher, mcpEntry } from "./launcher.ts";
import { mergeHooks, mergeServer } from "./merge-json.ts";
import { mergeTomlServer } from "./merge-toml.ts";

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
  const server = launcher && mcpEntry(launcher);

  function edit(path: string, text: string): string {
    if (path.endsWith(".toml")) return mergeTomlServer(text, server);
    const settings = new JsonSettings(text);
    const untouched = settings.text;
    if (path === hooks) mergeHooks(settings, host, launcher && hookCommand(launcher, host));
    if (path === mcp) mergeServer(settings, server);
    return settings.text === untouched ? text : settings.text;
  }

  return [...new Set([hooks, mcp])].flatMap((path) => {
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

/** Hosts read UTF-8 only, and bytes that aren't would not survive an edit. */
export function readSettings(path: string): string {
  return existsSync(path)
    ? new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(path))
    : "";
}

import { isDeepStrictEqual } from "node:util";
import type { JSONPath } from "jsonc-parser";
import { type HostName, INSTALLED_HOOKS } from "../hooks/hosts/installed-hooks.ts";
import type { JsonSettings } from "./json-settings.ts";
import { isOurHook } from "./launcher.ts";

/** Cursor lists commands directly under each event. The other hosts nest them in groups that share a matcher. */
export function hookEntries(host: HostName, command: string): [event: string, entry: object][] {
  return INSTALLED_HOOKS[host].map(({ event, matcher, timeout }) => [
    event,
    host === "cursor"
      ? { command, ...(matcher && { matcher }), timeout }
      : { ...(matcher && { matcher }), hooks: [{ type: "command", command, timeout }] },
  ]);
}

/** Makes Hardwon's hooks those of `command`, or none without it. Everyone else's stay as they are. */
export function mergeHooks(settings: JsonSettings, host: HostName, command: string | undefined): void {
  const wanted = command === undefined ? [] : hookEntries(host, command);
  const isPresent = ([event, entry]: [string, object]): boolean =>
    settings.listAt(["hooks", event]).some((present) => isDeepStrictEqual(present, entry));
  const ours = ourHooks(settings);
  if (ours.length === wanted.length && wanted.every(isPresent)) return;

  for (const path of ours.toReversed()) settings.remove(path);
  if (host === "cursor" && wanted.length > 0 && settings.get(["version"]) === undefined)
    settings.set(["version"], 1);
  for (const [event, entry] of wanted) {
    settings.set(["hooks", event, settings.listAt(["hooks", event]).length], entry);
  }
}

export function mergeServer(
  settings: JsonSettings,
  entry: { command: string; args: string[] } | undefined,
): void {
  const path = ["mcpServers", "hardwon"];
  const isThere = settings.keysAt(["mcpServers"]).includes("hardwon");
  // What the user added to the entry, such as env, stays.
  const merged = entry && { ...Object(settings.get(path)), ...entry };
  if (merged && !isDeepStrictEqual(merged, settings.get(path))) settings.set(path, merged);
  if (!merged && isThere) settings.remove(path);
}

/** What to remove: a whole group where all of it is ours, else our commands within it. */
function ourHooks(settings: JsonSettings): JSONPath[] {
  const isOurs = (hook: unknown): boolean => isOurHook(Object(hook).command);
  return settings.keysAt(["hooks"]).flatMap((event) => {
    const entries = settings.get(["hooks", event]);
    return (Array.isArray(entries) ? entries : []).flatMap((entry, index): JSONPath[] => {
      const group: unknown[] = Array.isArray(entry?.hooks) && entry.hooks.length > 0 ? entry.hooks : [entry];
      if (group.every(isOurs)) return [["hooks", event, index]];
      return group.flatMap((hook, place) => (isOurs(hook) ? [["hooks", event, index, "hooks", place]] : []));
    });
  });
}

import { lastFired } from "../../adapters/files/last-fired.ts";
import { HardwonError, messageOf } from "../../core/errors.ts";
import { HOST_NAMES, type HostName } from "../../hosts/names.ts";
import { installedCommand, standingOf } from "./host-settings.ts";

/** How Hardwon stands in one coding agent, as seen from this folder. `doctor` and `status` both tell it. */
export interface HostState {
  host: HostName;
  /** Where its hooks come from. With both, each runs twice. */
  connected_by: ("settings" | "plugin")[];
  /** Null for a host that asks for no trust. */
  trusted: boolean | null;
  last_fired_at: string | null;
  /** What keeps its hooks from working, and how to mend that. */
  problem: { message: string; fix: string } | null;
}

export function hostState(host: HostName): HostState {
  const last_fired_at = lastFired(host)?.toISOString() ?? null;
  const state: HostState = { host, connected_by: [], trusted: null, last_fired_at, problem: null };
  try {
    const { plugin, trusted = null, obstacle } = standingOf(host);
    if (installedCommand(host) !== undefined) state.connected_by.push("settings");
    if (plugin) state.connected_by.push("plugin");
    if (state.connected_by.length === 0) return state;
    state.trusted = trusted;
    if (obstacle) state.problem = { message: `Its hooks don't run: ${obstacle.cause}.`, fix: obstacle.fix };
    else if (plugin && state.connected_by.length > 1) {
      const fix = `Run \`hardwon uninstall ${host}\` to keep the plugin, or disable ${plugin.name}.`;
      state.problem = { message: "Its hooks are doubled: its settings and the plugin both run them.", fix };
    }
    return state;
  } catch (error) {
    if (!(error instanceof HardwonError)) throw error;
    return { ...state, problem: { message: messageOf(error), fix: "Mend that file." } };
  }
}

export function isAnyHostConnected(): boolean {
  return HOST_NAMES.some((host) => hostState(host).connected_by.length > 0);
}

/** Without the fix of its problem. */
export function describeHost({ host, connected_by, trusted, last_fired_at, problem }: HostState): string {
  if (!problem && connected_by.length === 0) return `Not connected. \`hardwon init ${host}\` connects it.`;
  const way = connected_by[0] === "plugin" ? "the plugin" : "its settings";
  const trust =
    trusted === null
      ? ""
      : trusted
        ? ", and trusted"
        : ", but it runs no hook in this folder until you trust the folder";
  const fired = last_fired_at
    ? `A hook last fired at ${last_fired_at.slice(0, 16).replace("T", " ")} UTC.`
    : "No hook has fired yet.";
  return `${problem?.message ?? `Connected through ${way}${trust}.`} ${fired}`;
}

import { HardwonError } from "../../core/errors.ts";
import { HOST_NAMES, type HostName } from "../hooks/hosts/installed-hooks.ts";
import { hostFiles } from "./host-files.ts";
import { JsonSettings } from "./json-settings.ts";
import { isOurHook } from "./launcher.ts";
import { planChanges, readSettings } from "./plan-changes.ts";

/** The command that the host runs for Hardwon's hooks, if it has them. Throws as `planChanges` does. */
export function installedCommand(host: HostName): string | undefined {
  if (planChanges(host, undefined).length === 0) return undefined;
  const settings = new JsonSettings(readSettings(hostFiles(host).hooks).trimStart());
  const entries = Object.values(Object(settings.get(["hooks"]))).flat();
  return entries
    .flatMap((entry) => Object(entry).hooks ?? entry)
    .map((hook) => Object(hook).command)
    .find(isOurHook);
}

/** A host whose settings can't be read counts as not connected: `init` and `doctor` say what is wrong with them. */
export function isAnyHostConnected(): boolean {
  return HOST_NAMES.some((host) => {
    try {
      return installedCommand(host) !== undefined;
    } catch (error) {
      if (error instanceof HardwonError) return false;
      throw error;
    }
  });
}

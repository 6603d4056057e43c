import { join } from "node:path";
import { confirm } from "@clack/prompts";
import { createPatch } from "diff";
import { OWNER_ONLY, replaceFile } from "../../../adapters/files/replace-file.ts";
import { userFolders } from "../../../adapters/files/user-folders.ts";
import { localMachine } from "../../../adapters/local-machine.ts";
import { loadSettings } from "../../../adapters/settings/load-settings.ts";
import { HardwonError } from "../../../core/errors.ts";
import { HOSTS } from "../../../hosts/index.ts";
import { HOST_NAMES, type HostName } from "../../../hosts/names.ts";
import { memoryEmbed } from "../../../operations/contracts/memories.ts";
import { maskSecrets } from "../../../screening/index.ts";
import { destinationOf, namedStore } from "../../../sdk/destination.ts";
import {
  applyChanges,
  type FileChange,
  hostsInUse,
  planChanges,
  readSettings,
  standingOf,
} from "../../setup/host-settings.ts";
import { JsonSettings } from "../../setup/json-settings.ts";
import { thisLauncher } from "../../setup/launcher.ts";
import { runLearn } from "../commands/learn.ts";
import { withMemory } from "../connect.ts";
import type { GlobalOptions } from "../options.ts";
import { printResult } from "../output.ts";
import { isInteractive } from "../terminal.ts";

export interface SetupOptions extends GlobalOptions {
  dryRun?: boolean;
}

export async function connectHosts(named: HostName[], options: SetupOptions): Promise<void> {
  const hosts = named.length > 0 ? [...new Set(named)] : hostsInUse();
  if (hosts.length === 0) {
    throw new HardwonError(
      "not_found",
      "No coding agent was found in your home folder.",
      `Name one: hardwon init <${HOST_NAMES.join("|")}>`,
    );
  }
  const launcher = thisLauncher(namedStore(options));
  const asks = isInteractive(options) && !options.yes;
  const byPlugin = hosts.filter((host) => standingOf(host).plugin?.is_everywhere);
  const done = [
    `Hardwon is connected to ${hosts.join(", ")}. It takes effect in each one's next session.`,
    ...byPlugin.map(
      (host) => `In ${host} the plugin does that, so its settings hold no second set of hooks.`,
    ),
    byPlugin.length > 0 &&
      (launcher.db ?? launcher.tenant) &&
      "The plugin takes its store from HARDWON_DB and HARDWON_TENANT, and not from this command.",
    ...hosts.map((host) => HOSTS[host].settings.next_step),
    !asks && "To learn from your existing history: hardwon learn",
  ];
  const changes = hosts.flatMap((host) => planChanges(host, byPlugin.includes(host) ? undefined : launcher));
  if ((await carryOut(hosts, changes, done.filter(Boolean).join("\n"), options)) && asks)
    await offerFirstSteps(options);
}

export async function disconnectHosts(named: HostName[], options: SetupOptions): Promise<void> {
  const hosts = named.length > 0 ? [...new Set(named)] : hostsInUse();
  const changes = hosts.flatMap((host) => planChanges(host, undefined));
  const plugins = hosts.flatMap((host) => standingOf(host).plugin ?? []);
  const rest = plugins.map(
    ({ name }) => ` The plugin still runs its hooks, until: /plugin uninstall ${name}`,
  );
  await carryOut(
    hosts,
    changes,
    `Hardwon is not connected to ${named.length > 0 ? hosts.join(" or ") : "any agent"} now. Its store was left as it is.${rest.join("")}`,
    options,
  );
}

/** Shows the changes, gets consent and makes them. False if they were not made. */
async function carryOut(
  hosts: HostName[],
  changes: FileChange[],
  done: string,
  options: SetupOptions,
): Promise<boolean> {
  const shown = changes.map(({ host, path, before, after }) => ({
    host,
    path,
    diff: diffOf(path, before, after),
  }));
  if (!options.json) for (const { diff } of shown) console.log(diff);
  const applied = !options.dryRun && (changes.length === 0 || (await consents(options)));
  if (applied) applyChanges(changes);
  printResult({ hosts, changes: shown, applied }, () => (applied ? done : "No file was changed."), options);
  return applied;
}

async function consents(options: SetupOptions): Promise<boolean> {
  if (options.yes) return true;
  if (isInteractive(options)) return (await confirm({ message: "Make these changes?" })) === true;
  throw new HardwonError(
    "forbidden",
    "No file was changed, since there is no terminal to ask in.",
    "Add --yes to make these changes.",
  );
}

/** The lines around a change may hold another server's credentials. */
function diffOf(path: string, before: string, after: string): string {
  return maskSecrets(createPatch(path, before, after, "", "", { context: 1 }).replace(/^Index:.*\n=+\n/, ""));
}

/** Each of these reads a lot or downloads something, so only a person's answer sets it off, and never `--yes`. */
async function offerFirstSteps(options: GlobalOptions): Promise<void> {
  const folders = await localMachine().transcripts.defaultFolders();
  if (
    folders.length > 0 &&
    (await confirm({ message: `Learn from the history in ${folders.join(", ")}?` })) === true
  ) {
    await runLearn([], options);
  }
  if (destinationOf(options).url || (await loadSettings(process.cwd())).settings.embedder !== undefined)
    return;
  const message =
    "Download a small embedding model from Hugging Face, so that recall goes by meaning as well as by words?";
  if ((await confirm({ message, initialValue: false })) === true) await useLocalEmbedder(options);
}

/** The setting is saved only once the model has worked. */
async function useLocalEmbedder(options: GlobalOptions): Promise<void> {
  const embedded = await withMemory(options, { embedder: "local" }, (memory) => memory.memoryEmbed());
  const path = join(userFolders().config, "config.json");
  const settings = new JsonSettings(readSettings(path).trimStart());
  settings.set(["embedder"], "local");
  replaceFile(path, settings.text, OWNER_ONLY);
  printResult(
    embedded,
    (result) => `${memoryEmbed.render(result)}\nSaved "embedder": "local" in ${path}.`,
    options,
  );
}

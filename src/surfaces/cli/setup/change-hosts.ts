import { confirm } from "@clack/prompts";
import { createPatch } from "diff";
import { HardwonError } from "../../../core/errors.ts";
import { maskSecrets } from "../../../screening/mask-secrets.ts";
import { HOST_NAMES, type HostName } from "../../hooks/hosts/installed-hooks.ts";
import { applyChanges } from "../../setup/apply-changes.ts";
import { hostsInUse } from "../../setup/host-files.ts";
import { thisLauncher } from "../../setup/launcher.ts";
import { type FileChange, planChanges } from "../../setup/plan-changes.ts";
import type { GlobalOptions } from "../global-options.ts";
import { printResult } from "../output.ts";
import { isInteractive } from "../terminal.ts";
import { offerFirstSteps } from "./first-steps.ts";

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
  const launcher = thisLauncher({
    db: options.db ?? (process.env.HARDWON_DB || undefined),
    tenant: options.tenant,
  });
  const asks = isInteractive(options) && !options.yes;
  const done = [
    `Hardwon is connected to ${hosts.join(", ")}. It takes effect in each one's next session.`,
    hosts.includes("codex") && "Codex runs hooks only once you have trusted them: open /hooks there.",
    !asks && "To learn from your existing history: hardwon learn",
  ];
  const changes = hosts.flatMap((host) => planChanges(host, launcher));
  if ((await carryOut(hosts, changes, done.filter(Boolean).join("\n"), options)) && asks)
    await offerFirstSteps(options);
}

export async function disconnectHosts(named: HostName[], options: SetupOptions): Promise<void> {
  const hosts = named.length > 0 ? [...new Set(named)] : hostsInUse();
  const changes = hosts.flatMap((host) => planChanges(host, undefined));
  await carryOut(
    hosts,
    changes,
    `Hardwon is in the settings of ${named.length > 0 ? `none of ${hosts.join(", ")}` : "no agent"}. Its store was left as it is.`,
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

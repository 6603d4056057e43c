import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { checkIntegrity } from "../../../adapters/db/sqlite/backups.ts";
import { isPausedEverywhere } from "../../../adapters/pauses.ts";
import { SECOND } from "../../../core/clock.ts";
import { HardwonError } from "../../../core/errors.ts";
import { count, excerpt } from "../../../core/wording.ts";
import type { HostName } from "../../../hosts/names.ts";
import { whoami } from "../../../operations/contracts/index.ts";
import type { SelfCheck } from "../../../operations/contracts/store.ts";
import { attempt } from "../../../operations/handlers/store.ts";
import type { Operations } from "../../../sdk/bind-operations.ts";
import { destinationOf } from "../../../sdk/destination.ts";
import { Denied } from "../../../sdk/remote/post-call.ts";
import { Backlog } from "../../hooks/backlog.ts";
import { hostsInUse, installedCommand, installedServer } from "../../setup/host-settings.ts";
import { describeHost, hostState } from "../../setup/host-state.ts";
import { versionCommand } from "../../setup/launcher.ts";
import { withFreshMemory } from "../connect.ts";
import type { GlobalOptions } from "../options.ts";

/** Every check runs, whatever the others found. */
export async function examine(options: GlobalOptions): Promise<SelfCheck[]> {
  const checks: SelfCheck[] = [];
  const opened = await attempt("store", async () => {
    const { file } = destinationOf(options);
    if (file && existsSync(file)) await checkIntegrity(file);
    checks.push(...(await withFreshMemory(options, {}, checkMemory)));
    return file ? `${file} opens and is sound.` : "It answers.";
  });
  checks.push(await attempt("spool", () => checkSpool(options)));
  for (const host of hostsInUse()) checks.push(await attempt(host, () => checkHost(host)));
  if (isPausedEverywhere())
    checks.push({ name: "hooks", ok: true, message: "They are paused, until `hardwon resume`." });
  return [opened, ...checks];
}

/** A reader's token, or one that is limited to some projects, may not run the server's checks, and is sound all the same. */
async function checkMemory(memory: Operations): Promise<SelfCheck[]> {
  try {
    return (await memory.call("self_check")).checks;
  } catch (error) {
    if (!(error instanceof Denied)) throw error;
    const message = `${whoami.render(await memory.whoami())} That is too little to check the server's store and models.`;
    return [{ name: "token", ok: true, message }];
  }
}

/** Opening the store has just sent all that could be sent. */
function checkSpool(options: GlobalOptions): string {
  const backlog = new Backlog(destinationOf(options));
  const { captures: spool, chores } = backlog;
  const refusing = [spool, chores].find((queue) => queue.countRefused() > 0);
  if (refusing) {
    throw new HardwonError(
      "unavailable",
      `${count(refusing.countRefused(), "write was", "writes were")} refused.`,
      `Mend the store and run \`hardwon flush --retry\`, or look at them in ${join(refusing.folder, "refused")} and delete them.`,
    );
  }
  const failure = spool.count() === 0 && backlog.failure();
  if (failure)
    throw new HardwonError(
      "unavailable",
      `The last worker gave up: ${failure}`,
      "Mend that, then run `hardwon flush`.",
    );
  if (spool.count() === 0) return "No write is waiting.";
  throw new HardwonError(
    "unavailable",
    `${count(spool.count(), "write waits", "writes wait")} in ${spool.folder}.`,
    "Mend the store, then run `hardwon flush`.",
  );
}

/** What the plugin runs. */
const PLUGIN_COMMAND = "hardwon --version";

function checkHost(host: HostName): string {
  const state = hostState(host);
  if (state.problem) throw new HardwonError("unavailable", describeHost(state), state.problem.fix);
  if (state.connected_by.length === 0) return describeHost(state);

  const command = installedCommand(host);
  const fix = command
    ? `Node or Hardwon may have moved. Run \`hardwon init ${host}\` again.`
    : "The plugin starts the `hardwon` on your PATH. Install it there.";
  const { status, stderr } = spawnSync(command ? versionCommand(command) : PLUGIN_COMMAND, {
    shell: true,
    encoding: "utf8",
    timeout: 60 * SECOND,
  });
  if (status !== 0)
    throw new HardwonError("unavailable", `Its hooks' command doesn't start: ${excerpt(stderr, 200)}`, fix);
  const server = installedServer(host);
  if (server !== undefined && isAbsolute(server) && !existsSync(server))
    throw new HardwonError("unavailable", `Its MCP server doesn't start: ${server} is gone.`, fix);
  return describeHost(state);
}

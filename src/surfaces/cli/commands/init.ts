import { Argument, type Command } from "commander";
import { HOST_NAMES, type HostName } from "../../../hosts/names.ts";
import type { SetupOptions } from "../setup/change-hosts.ts";

export function addInitCommands(program: Command): void {
  hostCommand(
    program,
    "init",
    "Connect your coding agents: add Hardwon's hooks and MCP server to their settings.",
  ).action(async (hosts: HostName[], _options: unknown, command: Command) => {
    const { connectHosts } = await import("../setup/change-hosts.ts");
    await connectHosts(hosts, command.optsWithGlobals<SetupOptions>());
  });
  hostCommand(program, "uninstall", "Take Hardwon out of your agents' settings. The store stays.").action(
    async (hosts: HostName[], _options: unknown, command: Command) => {
      const { disconnectHosts } = await import("../setup/change-hosts.ts");
      await disconnectHosts(hosts, command.optsWithGlobals<SetupOptions>());
    },
  );
}

function hostCommand(program: Command, name: string, description: string): Command {
  return program
    .command(name)
    .description(description)
    .addArgument(new Argument("[hosts...]", "default: those that are found").choices(HOST_NAMES))
    .option("--dry-run", "only show what would change");
}

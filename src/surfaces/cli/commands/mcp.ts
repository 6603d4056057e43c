import { once } from "node:events";
import type { Command } from "commander";
import { noteInJobFile } from "../../../adapters/job-file.ts";
import { newId } from "../../../core/ids.ts";
import { chooseTools } from "../../mcp/choose-tools.ts";
import { connect } from "../connect.ts";
import type { GlobalOptions } from "../global-options.ts";
import { notingSessions } from "../job/noting-sessions.ts";
import { printWarnings } from "../output.ts";

interface McpOptions extends GlobalOptions {
  tools?: string[];
  project?: string;
}

/** How long calls under way may take to finish once the client has gone. A model that hangs is not waited for. */
const GRACE_MS = 2000;

export function addMcpCommand(program: Command): void {
  program
    .command("mcp")
    .description("Serve an agent over MCP on stdin and stdout.")
    .option("--tools <names...>", "operations to offer beside the default ones, or all")
    .option("--project <name>", "the project (default: the one in this folder)")
    .action((_options: unknown, command: Command) => serve(command.optsWithGlobals()));
}

async function serve(options: McpOptions): Promise<void> {
  const tools = chooseTools(options.tools);
  const [{ serveStdio }, { mcpServer }] = await Promise.all([
    import("@modelcontextprotocol/server/stdio"),
    import("../../mcp/mcp-server.ts"),
  ]);
  const memory = await connect(options, { role: "agent", project: options.project });
  const session = newId("mcp");
  printWarnings(noteInJobFile(session));
  const noting = notingSessions(memory);
  serveStdio(() => mcpServer(noting, tools, { session }), {
    onerror: (error) => console.error(`mcp: ${error.message}`),
  });

  await Promise.race([once(process.stdin, "end"), once(process.stdin, "close"), once(process, "SIGTERM")]);
  setTimeout(() => process.exit(), GRACE_MS).unref();
  await memory.close();
}

import { once } from "node:events";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { noteInJobFile } from "../../../adapters/job-file.ts";
import { newId } from "../../../core/ids.ts";
import { chooseTools } from "../../mcp/choose-tools.ts";
import { mcpServer } from "../../mcp/mcp-server.ts";
import { connect, notingSessions } from "../connect.ts";
import type { GlobalOptions } from "../options.ts";
import { printWarnings } from "../output.ts";

interface McpOptions extends GlobalOptions {
  tools?: string[];
  project?: string;
  user?: string;
}

/** How long calls under way may take to finish once the client has gone. A model that hangs is not waited for. */
const GRACE_MS = 2000;

export async function runMcp(options: McpOptions): Promise<void> {
  const tools = chooseTools(options.tools);
  const memory = await connect(options, {
    role: "agent",
    project: options.project,
    user_id: options.user ?? null,
  });
  const session = newId("mcp");
  printWarnings(noteInJobFile(session));
  const noting = notingSessions(memory);
  const here = options.project === undefined ? { cwd: process.cwd() } : { project: options.project };
  serveStdio(() => mcpServer(noting, tools, { session, here }), {
    onerror: (error) => console.error(`mcp: ${error.message}`),
  });

  await Promise.race([once(process.stdin, "end"), once(process.stdin, "close"), once(process, "SIGTERM")]);
  setTimeout(() => process.exit(), GRACE_MS).unref();
  await memory.close();
}

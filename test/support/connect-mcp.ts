import { homedir } from "node:os";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { onTestFinished } from "vitest";
import { CLI } from "./run-cli.ts";

/** The official client, connected to `hardwon mcp` until the running test ends. */
export async function connectMcp(args: string[], cwd = homedir()): Promise<Client> {
  const client = new Client({ name: "test", version: "0" });
  const env = process.env as Record<string, string>;
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, "mcp", ...args], cwd, env }),
  );
  onTestFinished(() => client.close());
  return client;
}

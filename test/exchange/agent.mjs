// A stand-in for a coding agent: it asks Hardwon's MCP server for lessons once, as a host would.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

const [cli, given] = process.argv.slice(2);
const server = spawn(process.execPath, [cli, "mcp"], { stdio: ["pipe", "pipe", "inherit"] });
const send = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);

const clientInfo = { name: "agent", version: "1" };
send({
  id: 1,
  method: "initialize",
  params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo },
});
for await (const line of createInterface(server.stdout)) {
  if (JSON.parse(line).id === 2) break;
  send({ method: "notifications/initialized" });
  send({ id: 2, method: "tools/call", params: { name: "playbook_recall", arguments: JSON.parse(given) } });
}
server.stdin.end();

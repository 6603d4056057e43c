import { createMcpHandler } from "@modelcontextprotocol/server";
import type { Handler } from "hono";
import { atMost, hasRole } from "../../core/actor.ts";
import { chooseTools } from "../mcp/choose-tools.ts";
import { mcpServer } from "../mcp/mcp-server.ts";
import { type Authenticated, operationsOf } from "./authenticate.ts";

/** MCP over streamable HTTP, with no session, so any instance can answer. `?tools=` is `--tools`. */
export function mcpRoute(maxRequestBodySize: number): Handler<Authenticated> {
  return (request) => {
    const { runtime } = request.get("caller");
    // Whoever's token it is, a model is at the other end.
    const actor = atMost(runtime.actor, "agent");
    const memory = operationsOf({ ...runtime, actor });
    const tools = chooseTools(request.req.queries("tools")).filter((tool) => hasRole(actor, tool.role));
    return createMcpHandler(() => mcpServer(memory, tools), { maxRequestBodySize }).fetch(request.req.raw);
  };
}

import { createMcpHandler } from "@modelcontextprotocol/server";
import type { Handler } from "hono";
import { atMost, hasRole } from "../../core/actor.ts";
import { describeError, type ErrorReport } from "../describe-error.ts";
import { chooseTools } from "../mcp/choose-tools.ts";
import { mcpServer } from "../mcp/mcp-server.ts";
import { type Authenticated, operationsOf } from "./authenticate.ts";
import { forCaller, isServersOwn } from "./for-caller.ts";
import type { Log } from "./log.ts";

/** MCP over streamable HTTP, with no session, so any instance can answer. `?tools=` is `--tools`. */
export function mcpRoute(maxRequestBodySize: number, log: Log): Handler<Authenticated> {
  return (request) => {
    const { runtime, tenant, id: caller } = request.get("caller");
    // Whoever's token it is, a model is at the other end.
    const actor = atMost(runtime.actor, "agent");
    const memory = operationsOf({ ...runtime, actor });
    const tools = chooseTools(request.req.queries("tools")).filter((tool) => hasRole(actor, tool.role));

    // A tool that fails is answered with status 200, so the request's own line in the log has no cause.
    function report(error: unknown): ErrorReport {
      const { code, message: cause } = describeError(error);
      if (isServersOwn(error)) log("error", "tool_failed", { tenant, caller, code, cause });
      return forCaller(error);
    }

    return createMcpHandler(() => mcpServer(memory, tools, { report }), { maxRequestBodySize }).fetch(
      request.req.raw,
    );
  };
}

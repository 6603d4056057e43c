import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { SECOND } from "../../core/clock.ts";
import { codeOf, HardwonError, messageOf } from "../../core/errors.ts";

export interface Listening {
  url: string;
  /** Takes no new connection, and resolves when the requests under way have been answered or cut off. */
  drain(): Promise<void>;
}

const DRAIN_LIMIT = 25 * SECOND;
/** Longer than load balancers and clients keep an idle connection, so that they never reuse one as it closes. */
const KEEP_ALIVE = 65 * SECOND;

export async function listen(
  fetch: (request: Request) => Response | Promise<Response>,
  { host, port }: { host: string; port: number },
): Promise<Listening> {
  const server = createServer(
    { keepAliveTimeout: KEEP_ALIVE },
    getRequestListener(fetch, { overrideGlobalObjects: false }),
  );
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    const cause = codeOf(error) === "EADDRINUSE" ? "the port is in use" : messageOf(error);
    throw new HardwonError(
      "unavailable",
      `Can't listen on ${host}:${port}: ${cause}.`,
      "Choose another with --port or --host.",
    );
  }

  const bound = server.address() as AddressInfo;
  return {
    url: `http://${bound.family === "IPv6" ? `[${bound.address}]` : bound.address}:${bound.port}`,
    async drain() {
      const closed = once(server.close(), "close");
      server.prependListener("request", (_request, response) => response.setHeader("Connection", "close"));
      const sweep = setInterval(() => server.closeIdleConnections(), 50);
      const limit = setTimeout(() => server.closeAllConnections(), DRAIN_LIMIT);
      await closed;
      clearInterval(sweep);
      clearTimeout(limit);
    },
  };
}

import { onTestFinished } from "vitest";
import { connect } from "../../src/client.ts";
import type { OpenOptions } from "../../src/index.ts";
import { openBackend } from "../../src/sdk/open-backend.ts";
import { type ServerOptions, startServer } from "../../src/surfaces/http/start-server.ts";
import { createToken, type TokenRequest } from "../../src/surfaces/http/tokens.ts";
import { newStore } from "./new-store.ts";

/** A real server on a free loopback port and a new store, stopped when the running test ends. */
export async function startTeam(server: Partial<ServerOptions> = {}, options: OpenOptions = {}) {
  const backend = await openBackend({ policy: "team", ...options, db: options.db ?? (await newStore()) });
  const logged: Record<string, unknown>[] = [];
  const { url, stop } = await startServer(backend, {
    port: 0,
    log: (level, event, fields) => logged.push({ level, event, ...fields }),
    ...server,
  });
  onTestFinished(() => stop().then(() => backend.database.close()));

  /** A new token, with a client that uses it and a way to make raw requests. */
  async function member(request: Partial<TokenRequest> = {}) {
    const { id, token } = await createToken(backend, { tenant: "red", role: "maintainer", ...request });
    const send = (path: string, init: RequestInit = {}) =>
      fetch(url + path, { ...init, headers: { authorization: `Bearer ${token}`, ...init.headers } });
    const post = (operation: string, input: unknown = {}) =>
      send(`/api/${operation}`, { method: "POST", body: JSON.stringify(input) });
    return { id, token, send, post, memory: connect({ url, token }) };
  }

  return { url, backend, logged, member, stop };
}

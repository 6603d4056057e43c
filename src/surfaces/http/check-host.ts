import { isIP } from "node:net";
import type { MiddlewareHandler } from "hono";
import { HardwonError } from "../../core/errors.ts";

/**
 * Keeps other web pages from driving the server through a visitor's browser. A page that rebinds its own name to
 * this address sends that name as Host, so names must be listed; an address can't be rebound, so any is accepted.
 */
export function checkHost(allowedNames: readonly string[]): MiddlewareHandler {
  const allowed = new Set(["localhost", ...allowedNames.map((name) => name.toLowerCase())]);

  return async ({ req }, next) => {
    const host = parse(`http://${req.header("host") ?? ""}`);
    if (!host || !(allowed.has(host.hostname) || isIP(host.hostname.replace(/^\[|\]$/g, "")))) {
      throw new HardwonError(
        "forbidden",
        "The request's Host is not a name that this server answers to.",
        "Start the server with --allow-host and that name.",
      );
    }
    const origin = req.header("origin");
    if (origin !== undefined && parse(origin)?.host !== host.host) {
      throw new HardwonError(
        "forbidden",
        "The request comes from another site's page.",
        "Call the server from a program, or from its own console.",
      );
    }
    await next();
  };
}

function parse(url: string): URL | undefined {
  return URL.canParse(url) ? new URL(url) : undefined;
}

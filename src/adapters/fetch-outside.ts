import type { Dispatcher } from "undici";

const LOOPBACK = /^(?:(?:.+\.)?localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\])$/;

/** By the proxy's URL, or "" for none. Each keeps its connections open for the next request. */
const dispatchers = new Map<string, Dispatcher>();

/**
 * `fetch` for the services that a user configures. Unlike Node's, it honours `HTTP_PROXY`, `HTTPS_PROXY` and
 * `NO_PROXY`, and doesn't give up after 300 s: only the request's signal ends it. It follows no redirect, which
 * would carry the text, and perhaps a key, to a host that nobody configured.
 */
export async function fetchOutside(url: URL, request: RequestInit): Promise<Response> {
  const [undici, { getProxyForUrl }] = await Promise.all([import("undici"), import("proxy-from-env")]);
  // To a proxy, "localhost" is the proxy's own machine.
  const proxy = LOOPBACK.test(url.hostname) ? "" : getProxyForUrl(url.href);
  const patience = { headersTimeout: 0, bodyTimeout: 0 };
  const dispatcher =
    dispatchers.get(proxy) ??
    (proxy ? new undici.ProxyAgent({ uri: proxy, proxyTunnel: false }) : new undici.Agent()).compose(
      (dispatch) => (options, handler) => dispatch({ ...options, ...patience }, handler),
    );
  dispatchers.set(proxy, dispatcher);
  const options = { ...(request as object), redirect: "manual", dispatcher } as const;
  return (await undici.fetch(url, options)) as unknown as Response;
}

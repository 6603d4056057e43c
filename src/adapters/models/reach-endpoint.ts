import { MASK } from "../../screening/index.ts";
import { fetchOutside } from "../fetch-outside.ts";

/** A shorter key is a placeholder, such as "ollama". */
const SHORTEST_SECRET = 8;
/** Azure's portal shows the URL of a whole route, and a provider adds the route itself. */
const ROUTE = /(?:\/chat\/completions|\/embeddings|\/messages)?\/*$/;

interface Endpoint {
  base_url: string;
  api_key?: string | undefined;
  api_key_env?: string | undefined;
  headers?: Record<string, string> | undefined;
}

/** The options that an AI SDK provider takes under these names. */
interface EndpointAccess {
  baseURL: string;
  apiKey: string | undefined;
  headers: Record<string, string>;
  fetch: typeof fetch;
}

/** How to call a model's or an embedder's endpoint. Throws what `unset` gives if the key's variable is not set. */
export function reachEndpoint(endpoint: Endpoint, unset: (variable: string) => Error): EndpointAccess {
  const apiKey = keyOf(endpoint, unset);
  const base = new URL(endpoint.base_url);
  return {
    baseURL: base.origin + base.pathname.replace(ROUTE, ""),
    apiKey,
    headers: { ...(apiKey && isAzureKey(base, apiKey) && { "api-key": apiKey }), ...endpoint.headers },
    async fetch(route, request = {}) {
      const response = await fetchOutside(new URL(`${route}${base.search}`), request);
      if (response.status < 400 || !apiKey || apiKey.length < SHORTEST_SECRET) return response;
      // Some servers repeat the key that they refuse, and their words go into warnings.
      return new Response((await response.text()).replaceAll(apiKey, MASK), response);
    },
  };
}

function keyOf({ api_key, api_key_env }: Endpoint, unset: (variable: string) => Error): string | undefined {
  if (api_key !== undefined || api_key_env === undefined) return api_key;
  const key = process.env[api_key_env];
  if (!key) throw unset(api_key_env);
  return key;
}

/** Azure takes a key in a header of its own, and an Entra token, which is a JWT, as a bearer. */
function isAzureKey({ hostname, searchParams }: URL, key: string): boolean {
  return (hostname.endsWith(".azure.com") || searchParams.has("api-version")) && !key.startsWith("eyJ");
}

import { MASK } from "../../screening/index.ts";

/** A shorter key is a placeholder, such as "ollama". */
const SHORTEST_SECRET = 8;

interface Credentials {
  api_key?: string | undefined;
  api_key_env?: string | undefined;
}

/** The options that an AI SDK provider takes under these names. */
interface EndpointAccess {
  apiKey: string | undefined;
  fetch: typeof fetch;
}

/**
 * The key for a model's or an embedder's endpoint, and a `fetch` that keeps it and the text from going anywhere else.
 * Throws what `unset` gives if the key should be in a variable that is not set.
 */
export function reachEndpoint(
  { api_key, api_key_env }: Credentials,
  unset: (variable: string) => Error,
): EndpointAccess {
  if (api_key !== undefined || api_key_env === undefined)
    return { apiKey: api_key, fetch: guarding(api_key) };
  const apiKey = process.env[api_key_env];
  if (!apiKey) throw unset(api_key_env);
  return { apiKey, fetch: guarding(apiKey) };
}

function guarding(key: string | undefined): typeof fetch {
  return async (url, request) => {
    // A redirect would carry the text, and perhaps the key, to a host that nobody configured.
    const response = await fetch(url, { ...request, redirect: "manual" });
    if (response.status < 400 || !key || key.length < SHORTEST_SECRET) return response;
    // Some servers repeat the key that they refuse, and their words go into warnings.
    return new Response((await response.text()).replaceAll(key, MASK), response);
  };
}

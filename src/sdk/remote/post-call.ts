import type { Role } from "../../core/actor.ts";
import { MINUTE, SECOND } from "../../core/clock.ts";
import { codeOf, type ErrorCode, HardwonError, messageOf, type Warning } from "../../core/errors.ts";
import type { Viewer } from "../../core/records/owner.ts";

export interface Server {
  url: string;
  token: string;
  /** For one call, waits for a rate limit included. */
  timeout_ms: number;
  /** Asks the server to hold the call to this role, if the token's own is higher. */
  role?: Role | undefined;
  /** Asks the server to bind the call to this user, or to none. */
  user?: Viewer;
}

type Reply = Record<string, unknown> & { warnings?: Warning[] };

/** The server knows the token, and doesn't let it make this call. */
export class Denied extends HardwonError {}

/** Calls an operation on a server and rethrows its refusal. Getting no answer is `unavailable`. */
export async function postCall(server: Server, operation: string, input: unknown): Promise<Reply> {
  const deadline = performance.now() + server.timeout_ms;
  for (;;) {
    const { status, retryAfter, body } = await post(server, operation, JSON.stringify(input), deadline);
    if (status === 200 && body) return body;
    // A call refused for its rate never ran, so it is safe to make again.
    if (status !== 429 || performance.now() + retryAfter > deadline) throw refusalIn(server, status, body);
    await new Promise((resolve) => setTimeout(resolve, retryAfter));
  }
}

async function post(
  { url, token, role, user, timeout_ms }: Server,
  operation: string,
  json: string,
  deadline: number,
): Promise<{ status: number; retryAfter: number; body: Reply | undefined }> {
  const send = await fetchFor(timeout_ms);
  try {
    const response = await send(new URL(`${url.replace(/\/$/, "")}/api/${operation}`), {
      method: "POST",
      headers: {
        authorization: `Bearer ${token}`,
        "content-type": "application/json",
        ...(role && { "hardwon-role": role }),
        ...(user !== undefined && { "hardwon-user": encodeURIComponent(user ?? "") }),
      },
      body: json,
      redirect: "manual",
      signal: AbortSignal.timeout(Math.max(Math.ceil(deadline - performance.now()), 1)),
    });
    const isJson = response.headers.get("content-type")?.includes("json");
    const text = await response.text();
    const retryAfter = (Number(response.headers.get("retry-after")) || 1) * SECOND;
    return { status: response.status, retryAfter, body: isJson ? JSON.parse(text) : undefined };
  } catch (error) {
    const cause = codeOf((error as Error).cause) ?? messageOf(error);
    throw new HardwonError(
      "unavailable",
      `No answer from ${new URL(url).origin}: ${cause}.`,
      "Check that the server is running, and its URL.",
      { cause: error },
    );
  }
}

/** Node's own `fetch` loads sooner, which a hook needs. But it knows no proxy, and waits five minutes at most. */
async function fetchFor(timeout_ms: number): Promise<(url: URL, request: RequestInit) => Promise<Response>> {
  const hasProxy = Object.keys(process.env).some((name) => /^(?:https?|all)_proxy$/i.test(name));
  if (!hasProxy && timeout_ms <= 5 * MINUTE) return fetch;
  return (await import("../../adapters/fetch-outside.ts")).fetchOutside;
}

function refusalIn({ url }: Server, status: number, body: Reply | undefined): HardwonError {
  const {
    code,
    message,
    hint = "",
  } = (body?.error ?? {}) as { code?: string; message?: string; hint?: string };
  if (code && message && status === 403) return new Denied("forbidden", message, hint);
  if (code && message)
    return new HardwonError(code === "internal" ? "unavailable" : (code as ErrorCode), message, hint);
  return new HardwonError(
    status === 413 ? "too_large" : "unavailable",
    `${new URL(url).origin} answered with status ${status}, and not as a Hardwon server does.`,
    "Check the URL, and any proxy in front of the server.",
  );
}

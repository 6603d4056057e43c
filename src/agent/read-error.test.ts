import { expect, it } from "vitest";
import { hostDown, httpError } from "../../test/support/loop.ts";
import { askedWait, findCause, readError } from "./read-error.ts";

const CASES = {
  credentials: [
    httpError(401),
    { response: { status: 403 } },
    { name: "ExpiredTokenException" },
    { error: { code: "invalid_api_key" } },
    { data: { ok: false, error: "invalid_auth" } },
    { detail: "Token has expired" },
    ...[
      "API key has expired",
      "api_key expired",
      "expired key",
      "Invalid API key",
      "401",
      "HTTP 403",
      "jwt expired",
    ],
    ...[
      "Request failed with status code 401",
      "Unauthorized",
      "Forbidden",
      "Authentication failed",
      "key refused",
    ],
  ],
  unreachable: [
    hostDown(),
    new Error("sync failed", { cause: new AggregateError([{ code: "EHOSTUNREACH" }]) }),
    httpError(503),
    "14 UNAVAILABLE: No connection established",
    ...["getaddrinfo ENOTFOUND db.internal", "Host unreachable", "host is down", "Could not resolve host: x"],
    ...[
      "ConnectionError",
      "socket hang up",
      "connect ECONNREFUSED 127.0.0.1:401",
      "connect ETIMEDOUT 10.0.0.1:80",
    ],
  ],
  rate_limited: [
    httpError(429),
    httpError(403, "API rate limit exceeded"),
    { name: "ThrottlingException" },
    httpError(403, "", { "retry-after": "30" }),
    { name: "SlowDown", $metadata: { httpStatusCode: 503 } },
  ],
  timed_out: [
    new DOMException("aborted", "TimeoutError"),
    { code: "ETIMEDOUT" },
    "Request timed out",
    httpError(504),
  ],
  unknown: [
    httpError(500),
    httpError(400, "invalid token count"),
    new TypeError("Cannot read properties of undefined (reading 'timeout')"),
    httpError(400, "timeout must be a number"),
    new SyntaxError("Unexpected token '<', \"<html>\" is not valid JSON"),
    new SyntaxError("Invalid or unexpected token"),
    ...[
      "Order 401 has no lines",
      "Invalid key in map",
      "duplicate key value",
      "429 rows are malformed",
      null,
    ],
  ],
};

it.each(Object.entries(CASES).flatMap(([cause, errors]) => errors.map((error) => [cause, error] as const)))(
  "finds %s in %s",
  (cause, error) => expect(findCause(readError(error))).toBe(cause),
);

it.each([
  [httpError(429, "", { "Retry-After": "7" }), 7000],
  [
    {
      response: new Response(null, {
        status: 503,
        headers: { "retry-after": "Sun, 01 Mar 2026 12:01:00 GMT" },
      }),
    },
    60_000,
  ],
  [{ retryAfter: 3 }, 3000],
  [{ $response: { headers: { "retry-after": "5" } } }, 5000],
  ["Please try again in 6m20.5s.", 380_500],
  [httpError(403, "", { "x-ratelimit-remaining": "0", "x-ratelimit-reset": "1772367000" }), 600_000],
  [httpError(429, "", { "x-ratelimit-remaining": "0", "x-ratelimit-reset": "40" }), 40_000],
  [httpError(503, "", { "x-ratelimit-remaining": "9", "x-ratelimit-reset": "40" }), undefined],
  [
    httpError(429, "", {
      "retry-after": "Sun, 01 Mar 2026 12:01:00 GMT",
      date: "Sun, 01 Mar 2026 12:00:50 GMT",
    }),
    10_000,
  ],
  [
    httpError(429, "", {
      "retry-after": "Sun, 01 Mar 2026 12:01:00 GMT",
      date: "Sun, 01 Mar 2026 13:00:00 GMT",
    }),
    60_000,
  ],
  ["Please try again in 250ms.", 250],
  ["retry after 2 minutes", 120_000],
  [httpError(429, "", { "retry-after": "9".repeat(30) }), 7 * 86_400_000],
  [httpError(429, "", { "retry-after": "soon" }), undefined],
  [httpError(429, "", { "retry-after": "-5" }), undefined],
])("reads the wait in %s", (error, wait) => {
  expect(askedWait(readError(error), new Date("2026-03-01T12:00:00Z"))).toBe(wait);
});

import type { MiddlewareHandler } from "hono";
import { type Clock, MINUTE, SECOND } from "../../core/clock.ts";
import type { Authenticated } from "./authenticate.ts";
import { Refusal } from "./refusal.ts";

/** A bucket for each token that holds a minute's requests and refills evenly. Each instance counts by itself. */
export function limitRate(perMinute: number, now: Clock): MiddlewareHandler<Authenticated> {
  const buckets = new Map<string, { left: number; at: number }>();

  return async (request, next) => {
    const [{ id }, at] = [request.get("caller"), now().getTime()];
    const last = buckets.get(id) ?? { left: perMinute, at };
    const left = Math.min(perMinute, last.left + (Math.max(at - last.at, 0) * perMinute) / MINUTE);
    if (left < 1) throw tooMany(perMinute, Math.ceil(((1 - left) * MINUTE) / perMinute / SECOND));
    buckets.set(id, { left: left - 1, at });
    await next();
  };
}

function tooMany(perMinute: number, seconds: number): Refusal {
  const message = `This token has made more than ${perMinute} requests in a minute.`;
  return new Refusal(
    429,
    { code: "unavailable", message, hint: `Try again in ${seconds} s.` },
    { "Retry-After": `${seconds}` },
  );
}

import { unescape as percentDecoded } from "node:querystring";
import type { MiddlewareHandler } from "hono";
import { actingFor, atMost, ROLES } from "../../core/actor.ts";
import { digest } from "../../core/digest.ts";
import type { Viewer } from "../../core/records/owner.ts";
import { invoke, type Runtime } from "../../operations/invoke.ts";
import { bindOperations, type Operations } from "../../sdk/bind-operations.ts";
import type { Backend } from "../../sdk/open-backend.ts";
import { Refusal } from "./refusal.ts";

/** Whoever a secret belongs to. Identity comes from here alone, never from a request's body. */
interface Caller {
  id: string;
  tenant: string;
  runtime: Runtime;
}

/** Throws `unauthorised` for a secret that it doesn't accept. */
export type Identify = (secret: string) => Promise<Caller>;

/** What routes behind `authenticate` can read from their request. */
export interface Authenticated {
  Variables: { caller: Caller };
}

/** mem0's clients say `Token` where everyone else says `Bearer`. */
const AUTHORIZATION = /^(?:Bearer|Token) +(\S+) *$/i;

/**
 * A caller may give up some of its token's role with the header `Hardwon-Role`, as stdio MCP and hooks do, and bind
 * itself to a user with `Hardwon-User`: the id, percent-encoded, or nothing for no user.
 */
export function authenticate(identify: Identify): MiddlewareHandler<Authenticated> {
  return async (request, next) => {
    const secret = AUTHORIZATION.exec(request.req.header("authorization") ?? "")?.[1];
    if (secret === undefined) throw unauthorised("The request has no token.");
    const caller = await identify(secret);
    const ceiling = ROLES.find((role) => role === request.req.header("hardwon-role")) ?? "maintainer";
    const actor = actingFor(
      atMost(caller.runtime.actor, ceiling),
      userIn(request.req.header("hardwon-user")),
    );
    request.set("caller", { ...caller, runtime: { ...caller.runtime, actor } });
    await next();
  };
}

function userIn(header: string | undefined): Viewer {
  return header === undefined ? undefined : percentDecoded(header).trim() || null;
}

export function operationsOf(runtime: Runtime): Operations {
  return bindOperations((operation, input) => invoke(runtime, operation, input));
}

/** Looks each secret up in the database, so that a revocation holds at once on every instance. */
export function identifyByToken({ database, now, runtimeFor }: Backend): Identify {
  return async (secret) => {
    const token = await database.tenancy.findToken(digest(secret));
    if (!token) throw unauthorised("The token is not known to this server.");
    const { id, tenant, name, role, projects, user_id, expires_at, revoked_at } = token;
    if (revoked_at !== null) throw unauthorised(`The token was revoked at ${revoked_at}.`);
    if (expires_at !== null && expires_at <= now().toISOString())
      throw unauthorised(`The token expired at ${expires_at}.`);
    const actor = { name, role, projects: projects ?? undefined, user: user_id ?? undefined };
    return { id, tenant, runtime: await runtimeFor(tenant, actor) };
  };
}

export function unauthorised(message: string): Refusal {
  const hint = "Send `Authorization: Bearer <token>`. `hardwon token create` makes one.";
  return new Refusal(401, { code: "forbidden", message, hint }, { "WWW-Authenticate": "Bearer" });
}

import { HardwonError } from "./errors.ts";
import type { Viewer } from "./records/owner.ts";

/** In order of power: each role may do all that the ones before it may. */
export const ROLES = ["reader", "agent", "maintainer"] as const;
export type Role = (typeof ROLES)[number];

export const POLICIES = ["solo", "team"] as const;
export type Policy = (typeof POLICIES)[number];

/** Who is calling. The surface decides this; it never comes from an operation's input. */
export interface Actor {
  name: string;
  role: Role;
  /** The only projects that it may see or change. Without this, it has the whole tenant. */
  projects?: readonly string[] | undefined;
  /** The user that it acts for, or `null` for none. Without this, each call may name any user. */
  user?: Viewer;
}

/** The same actor, bound to `user`. One that has a user keeps it, and is refused any other. */
export function actingFor<Caller extends Pick<Actor, "user">>(actor: Caller, user: Viewer): Caller {
  if (user === undefined || user === actor.user || (user === null && actor.user !== undefined)) return actor;
  if (actor.user === undefined) return { ...actor, user };
  throw new HardwonError(
    "forbidden",
    `user_id: this connection is bound to ${actor.user === null ? "no user" : "another user"}.`,
    "Leave user_id out. Whoever sets the connection up names its user, as with `hardwon mcp --user ID`.",
  );
}

/** The same actor, held to `role` if its own is higher. */
export function atMost(actor: Actor, role: Role): Actor {
  return hasRole(actor, role) ? { ...actor, role } : actor;
}

export function hasRole(actor: Actor, role: Role): boolean {
  return ROLES.indexOf(actor.role) >= ROLES.indexOf(role);
}

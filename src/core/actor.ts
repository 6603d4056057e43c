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
}

/** The same actor, held to `role` if its own is higher. */
export function atMost(actor: Actor, role: Role): Actor {
  return hasRole(actor, role) ? { ...actor, role } : actor;
}

export function hasRole(actor: Actor, role: Role): boolean {
  return ROLES.indexOf(actor.role) >= ROLES.indexOf(role);
}

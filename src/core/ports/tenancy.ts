import type { Token } from "./token-records.ts";

/** The few things that a server asks across tenants. */
export interface Tenancy {
  findToken(secretDigest: string): Promise<Token | undefined>;
  /** Puts a recurring piece of background work on the tenant's list, unless it is there already. */
  addChore(tenant: string, name: string, dueAt: string): Promise<void>;
  /**
   * Takes a tenant whose chore `name` is due and puts it off until `until`. No two instances get the same one,
   * and if the taker dies it simply falls due again.
   */
  claimChore(name: string, now: string, until: string): Promise<string | undefined>;
  scheduleChore(tenant: string, name: string, dueAt: string): Promise<void>;
}

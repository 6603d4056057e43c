import type { Role } from "../actor.ts";

/** A credential for the server. Its secret is never stored, only the secret's digest. */
export interface Token {
  id: string;
  tenant: string;
  /** Who holds it. Writes and audit events are recorded under this name. */
  name: string;
  role: Role;
  /** The projects that it is limited to, or null for the whole tenant. */
  projects: string[] | null;
  created_at: string;
  expires_at: string | null;
  revoked_at: string | null;
}

export interface TokenRecords {
  insert(token: Omit<Token, "tenant">, secretDigest: string): Promise<void>;
  list(): Promise<Token[]>;
  /** False when the tenant has no such token. */
  revoke(id: string, at: string): Promise<boolean>;
}

import { randomBytes } from "node:crypto";
import { z } from "zod";
import { ROLES, type Role } from "../../core/actor.ts";
import { digest } from "../../core/digest.ts";
import { HardwonError } from "../../core/errors.ts";
import { newId } from "../../core/ids.ts";
import { parseInput } from "../../core/parse-input.ts";
import type { Store, Token } from "../../core/ports/store.ts";
import { identifier } from "../../operations/fields.ts";
import type { Backend } from "../../sdk/open-backend.ts";

export interface TokenRequest {
  tenant: string;
  role: Role;
  name?: string | undefined;
  projects?: string[] | undefined;
  user_id?: string | undefined;
  expires_at?: string | undefined;
}

/** Tokens are issued with direct access to the database, never over HTTP, so no token can mint another. */
function administer({ database }: Backend, tenant: string): Store {
  return database.store({ tenant, actor: "administrator" });
}

/** Returns the secret in `token`. This is the only time that it can be seen. */
export async function createToken(
  backend: Backend,
  request: TokenRequest,
): Promise<Token & { token: string }> {
  if (ROLES.some((role) => role === request.name)) {
    throw new HardwonError(
      "invalid_input",
      `name: "${request.name}" is a role.`,
      "Name the person or the job that holds the token.",
    );
  }
  const [id, secret, at] = [newId("tok"), newSecret(), backend.now().toISOString()];
  const { tenant, role, name = id, projects = null, expires_at = null } = request;
  const { user_id = null } = parseInput(z.object({ user_id: identifier.optional() }), request, "token");
  const token = { id, tenant, name, role, projects, user_id, created_at: at, expires_at, revoked_at: null };
  await administer(backend, tenant).transaction(async ({ tokens, audit }) => {
    await tokens.insert(token, digest(secret));
    await audit.append({ at, action: "token_created", subject_id: id, payload: { name, role, expires_at } });
  });
  return { token: secret, ...token };
}

export function listTokens(backend: Backend, tenant: string): Promise<Token[]> {
  return administer(backend, tenant).tokens.list();
}

export function revokeToken(backend: Backend, tenant: string, id: string): Promise<void> {
  const at = backend.now().toISOString();
  return administer(backend, tenant).transaction(async ({ tokens, audit }) => {
    if (!(await tokens.revoke(id, at))) {
      throw new HardwonError(
        "not_found",
        `The tenant ${tenant} has no token with that id.`,
        "`hardwon token list` shows the ids.",
      );
    }
    await audit.append({ at, action: "token_revoked", subject_id: id, payload: {} });
  });
}

/** 256 random bits, so a fast digest is enough to store it by. */
function newSecret(): string {
  return `hwn_${randomBytes(32).toString("hex")}`;
}

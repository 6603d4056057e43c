import type { Role } from "../../../core/actor.ts";
import { DAY, HOUR, MINUTE, SECOND } from "../../../core/clock.ts";
import type { Token } from "../../../core/ports/store.ts";
import { destinationOf, LOCAL_TENANT, namedStore } from "../../../sdk/destination.ts";
import type { Backend } from "../../../sdk/open-backend.ts";
import { readDate } from "../../../text/index.ts";
import { createToken, listTokens, revokeToken } from "../../http/tokens.ts";
import { withBackend } from "../connect.ts";
import type { GlobalOptions } from "../options.ts";
import { printResult, printWarnings } from "../output.ts";

interface CreateOptions extends GlobalOptions {
  role: Role;
  name?: string;
  project?: string[];
  user?: string;
  expires?: string;
}

const UNITS: Record<string, number> = { s: SECOND, m: MINUTE, h: HOUR, d: DAY };

export function runTokenCreate(options: CreateOptions): Promise<void> {
  return administer(
    options,
    (backend, tenant) => create(backend, tenant, options),
    ({ token }) => token,
  );
}

export function runTokenList(options: GlobalOptions): Promise<void> {
  return administer(
    options,
    async (backend, tenant) => ({ tokens: await listTokens(backend, tenant) }),
    ({ tokens }) => tokens.map(describe).join("\n") || "This tenant has no tokens.",
  );
}

export function runTokenRevoke(id: string, options: GlobalOptions): Promise<void> {
  return administer(
    options,
    (backend, tenant) => revokeToken(backend, tenant, id).then(() => ({ id })),
    () => `Revoked ${id}.`,
  );
}

async function administer<Result extends object>(
  options: GlobalOptions,
  work: (backend: Backend, tenant: string) => Promise<Result>,
  render: (result: Result) => string,
): Promise<void> {
  const { db, tenant = LOCAL_TENANT } = namedStore(options);
  if (db === undefined && destinationOf(options).url) {
    const message =
      "These are the tokens of your own store, not of the server at HARDWON_URL. Name its database with --db.";
    printWarnings([{ code: "not_the_server", message }]);
  }
  const withoutModels = { settings: {} };
  printResult(await withBackend(options, withoutModels, (backend) => work(backend, tenant)), render, options);
}

async function create(
  backend: Backend,
  tenant: string,
  { role, name, project, user, expires }: CreateOptions,
): ReturnType<typeof createToken> {
  const expires_at = expires === undefined ? undefined : await expiry(expires, backend.now());
  return createToken(backend, { tenant, role, name, projects: project, user_id: user, expires_at });
}

async function expiry(text: string, now: Date): Promise<string> {
  const [, amount, unit = ""] = /^(\d{1,5})([smhd])$/.exec(text) ?? [];
  const span = UNITS[unit];
  return span
    ? new Date(now.getTime() + Number(amount) * span).toISOString()
    : (await readDate("--expires", text, now)).iso;
}

function describe({ id, name, role, projects, user_id, expires_at, revoked_at }: Token): string {
  const notes = [
    name !== id && name,
    projects && `only ${projects.join(", ")}`,
    user_id && `for the user ${user_id}`,
    expires_at && `expires ${expires_at}`,
    revoked_at && "revoked",
  ];
  return [id, role, ...notes].filter(Boolean).join("  ");
}

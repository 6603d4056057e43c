import { type Command, Option } from "commander";
import { ROLES, type Role } from "../../../core/actor.ts";
import { DAY, HOUR, MINUTE, SECOND } from "../../../core/clock.ts";
import type { Token } from "../../../core/ports/store.ts";
import { destinationOf, LOCAL_TENANT, namedStore } from "../../../sdk/destination.ts";
import type { Backend } from "../../../sdk/open-backend.ts";
import { readDate } from "../../../text/index.ts";
import { createToken, listTokens, revokeToken } from "../../http/tokens.ts";
import { withBackend } from "../connect.ts";
import type { GlobalOptions } from "../global-options.ts";
import { printResult, printWarnings } from "../output.ts";

interface CreateOptions {
  role: Role;
  name?: string;
  project?: string[];
  expires?: string;
}

const UNITS: Record<string, number> = { s: SECOND, m: MINUTE, h: HOUR, d: DAY };

export function addTokenCommands(program: Command): void {
  const token = program
    .command("token")
    .description("Create, list and revoke a server's tokens. It needs the database itself.");
  token
    .command("create")
    .description("Create a token for --tenant. It is shown once.")
    .addOption(new Option("--role <role>", "what it may do").choices(ROLES).makeOptionMandatory())
    .option("--name <holder>", "the person or job that its actions are recorded under")
    .option("--project <names...>", "limit it to these projects")
    .option("--expires <when>", "a date, or a span such as 12h or 30d")
    .action((options: CreateOptions, command: Command) =>
      administer(
        command,
        (backend, tenant) => create(backend, tenant, options),
        ({ token }) => token,
      ),
    );
  token
    .command("list")
    .description("List the tokens of --tenant.")
    .action((_options: unknown, command: Command) =>
      administer(
        command,
        async (backend, tenant) => ({ tokens: await listTokens(backend, tenant) }),
        ({ tokens }) => tokens.map(describe).join("\n") || "This tenant has no tokens.",
      ),
    );
  token
    .command("revoke")
    .description("Revoke a token of --tenant, at once and on every instance.")
    .argument("<id>")
    .action((id: string, _options: unknown, command: Command) =>
      administer(
        command,
        (backend, tenant) => revokeToken(backend, tenant, id).then(() => ({ id })),
        () => `Revoked ${id}.`,
      ),
    );
}

async function administer<Result extends object>(
  command: Command,
  work: (backend: Backend, tenant: string) => Promise<Result>,
  render: (result: Result) => string,
): Promise<void> {
  const options = command.optsWithGlobals<GlobalOptions>();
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
  { role, name, project, expires }: CreateOptions,
): ReturnType<typeof createToken> {
  const expires_at = expires === undefined ? undefined : await expiry(expires, backend.now());
  return createToken(backend, { tenant, role, name, projects: project, expires_at });
}

async function expiry(text: string, now: Date): Promise<string> {
  const [, amount, unit = ""] = /^(\d{1,5})([smhd])$/.exec(text) ?? [];
  const span = UNITS[unit];
  return span
    ? new Date(now.getTime() + Number(amount) * span).toISOString()
    : (await readDate("--expires", text, now)).iso;
}

function describe({ id, name, role, projects, expires_at, revoked_at }: Token): string {
  const notes = [
    name !== id && name,
    projects && `only ${projects.join(", ")}`,
    expires_at && `expires ${expires_at}`,
    revoked_at && "revoked",
  ];
  return [id, role, ...notes].filter(Boolean).join("  ");
}

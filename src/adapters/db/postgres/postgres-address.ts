import { HardwonError } from "../../../core/errors.ts";

const DEFAULT_POOL_SIZE = 10;

export interface Address {
  url: string;
  /** What to try if the server refuses the first URL's choice of TLS or none, and the mode leaves that open. */
  fallback?: string | undefined;
  /** The server and the database without any credential, for messages. */
  shown: string;
  poolSize: number;
}

/** For each `sslmode`, what to ask the driver for, in order. The driver never tries a second way by itself. */
const TLS_MODES = new Map([
  ["disable", ["disable"]],
  ["allow", ["disable", "prefer"]],
  ["prefer", ["prefer", "disable"]],
  ["require", ["require"]],
  ["no-verify", ["prefer"]],
  ["verify-ca", ["verify-ca"]],
  ["verify-full", ["verify-full"]],
]);

/** Reads a PostgreSQL URL as psql does. No error repeats it, because it may hold a password. */
export function readAddress(url: string): Address {
  // A socket's URL may name a user and no host, which the URL parser refuses.
  const parsable = url.replace("@/", "@localhost/");
  const parsed = URL.canParse(parsable) ? new URL(parsable) : undefined;
  // A raw `/`, `?` or `#` in a password ends the host early, and leaves the password's rest behind it.
  if (parsed?.hash !== "" || isAfterCutPassword(parsed)) {
    throw new HardwonError(
      "invalid_input",
      "db: this is not a valid PostgreSQL URL.",
      "Write postgres://user:password@host:5432/database, and percent-encode any / ? # or @ in the password.",
    );
  }
  const poolSize = Number(parsed.searchParams.get("pool_size") ?? DEFAULT_POOL_SIZE);
  if (!Number.isInteger(poolSize) || poolSize < 1) {
    throw new HardwonError(
      "invalid_input",
      "db: pool_size must be a whole number above 0.",
      `Leave it out for ${DEFAULT_POOL_SIZE} connections.`,
    );
  }
  const host = parsed.searchParams.get("host") ?? (parsed.host || "localhost");
  const [first = url, fallback] = withTlsModes(url, parsed.searchParams);
  return { url: first, fallback, shown: host + parsed.pathname, poolSize };
}

function isAfterCutPassword({ pathname, searchParams }: URL): boolean {
  return [pathname, ...searchParams.keys()].some((part) => part.includes("@"));
}

/** The driver takes the last value of a parameter, so these are added to the URL as it was written. */
function withTlsModes(url: string, given: URLSearchParams): string[] {
  const { PGSSLMODE, PGSSLROOTCERT } = process.env;
  const root = given.get("sslrootcert") ?? PGSSLROOTCERT ?? "";
  const asksForTls = root === "system" || [...given.keys()].some((name) => name.startsWith("ssl"));
  if (given.has("ssl") && !given.has("sslmode")) return [url];
  // psql's default is "prefer". A URL that names a certificate and no mode has it checked, as the driver would.
  const mode = given.get("sslmode") ?? (PGSSLMODE || (asksForTls ? "verify-full" : "prefer"));
  const modes = TLS_MODES.get(mode);
  if (!modes) {
    const hint = `Use one of ${[...TLS_MODES.keys()].join(", ")}.`;
    throw new HardwonError("invalid_input", "db: this sslmode is not one of PostgreSQL's.", hint);
  }
  return modes.map((sslmode) => {
    // "system" is libpq's name for the public authorities, which the driver trusts when it is given no file.
    const added = new URLSearchParams({
      uselibpqcompat: "true",
      sslmode: root === "system" && sslmode !== "disable" ? "verify-full" : sslmode,
      sslrootcert: root === "system" || sslmode === "disable" ? "" : root,
    });
    return `${url}${url.includes("?") ? "&" : "?"}${added}`;
  });
}

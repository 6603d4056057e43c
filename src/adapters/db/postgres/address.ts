import { HardwonError } from "../../../core/errors.ts";

const DEFAULT_POOL_SIZE = 10;

export interface Address {
  url: string;
  /** The server and the database without any credential, for messages. */
  shown: string;
  poolSize: number;
}

/** Reads a PostgreSQL URL. No error repeats it, because it may hold a password. */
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
  return { url, shown: host + parsed.pathname, poolSize };
}

function isAfterCutPassword({ pathname, searchParams }: URL): boolean {
  return [pathname, ...searchParams.keys()].some((part) => part.includes("@"));
}

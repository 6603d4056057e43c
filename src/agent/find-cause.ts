import { DAY, HOUR, MINUTE, SECOND } from "../core/clock.ts";
import type { Cause } from "../core/records/task.ts";
import { wordsOf } from "../screening/index.ts";
import type { ErrorSigns } from "./read-error.ts";

const LONGEST_WAIT = 7 * DAY;
const UNITS: Record<string, number> = { ms: 1, mil: 1, s: SECOND, m: MINUTE, h: HOUR };

const BY_STATUS: Record<number, Cause> = {
  401: "credentials",
  403: "credentials",
  407: "credentials",
  408: "timed_out",
  429: "rate_limited",
  502: "unreachable",
  503: "unreachable",
  504: "timed_out",
  521: "unreachable",
  522: "unreachable",
  523: "unreachable",
  524: "timed_out",
  529: "rate_limited",
};

const CREDENTIAL =
  "(?:api ?key|access key|token(?! (?:count|limit|length|budget|usage))|credentials?|password|session|jwt|authorization|login)";
const REFUSED = "(?:expired|invalid|revoked|rejected|refused|incorrect|not valid|no longer valid)";

/** Matched against lower-case words, so that `RateLimitError` and `rate_limit_exceeded` read alike. In order. */
const BY_WORDS: [Cause, RegExp][] = [
  [
    "rate_limited",
    /\b(?:rate ?limit|too many requests|throttl|quota (?:\w+ ){0,2}exceeded|exceeded (?:\w+ ){0,3}quota|resource exhausted|slow down)/,
  ],
  [
    "credentials",
    /\b(?:unauthori[sz]ed|^forbidden|unauthenticated|not authenticated|authentication (?:failed|error|required)|auth (?:failed|error)|bad credentials|wrong password|access denied for user|eauth|invalid auth|not authed)\b/,
  ],
  [
    "credentials",
    new RegExp(
      `\\b(?<!unexpected |page |continuation )(?:${CREDENTIAL} (?:\\w+ ){0,4}${REFUSED}|(?:expired|revoked) (?:\\w+ ){0,2}(?:key|${CREDENTIAL})|key (?:\\w+ ){0,3}(?:expired|revoked|refused|rejected)|(?:invalid|incorrect) (?:or (?:missing|expired) |access |auth |bearer |x )?${CREDENTIAL}|invalid grant)\\b`,
    ),
  ],
  [
    "unreachable",
    /\b(?:econnrefused|enotfound|ehostunreach|enetunreach|ehostdown|enetdown|eai again|unreachable|connection (?:was )?refused|no route to host|(?:could not|couldn t|cannot|can t|failed to|unable to) (?:connect|reach|resolve host)|name or service not known|name resolution|(?:host|server|service) (?:\w+ ){0,3}(?:down|offline|unavailable|not reachable)|bad gateway|^14 unavailable|connect (?:timeout|etimedout))\b/,
  ],
  [
    "timed_out",
    /\b(?:etimedout|esockettimedout|timed ?out|(?<!(?:option|reading|setting|property|field|parameter|invalid) )time ?out(?! (?:must|should|option|value|is not))|deadline exceeded)\b/,
  ],
  [
    "unreachable",
    /\b(?:econnreset|und err socket|socket hang up|connection (?:error|reset|failed)|network error|fetch failed|failed to fetch)\b/,
  ],
];

const STATUS_IN_TEXT =
  /(?:\b(?:http(?:\/[\d.]{1,3})?|status(?: code)?|error|code|returned|responded(?: with)?|failed(?: with)?|got)[ :=]{1,3}|^(?!\d{3} [a-z]{1,20}s )|\()([45]\d\d)(?![\w-]|\.\d)/im;
const WAIT_IN_TEXT =
  /\b(?:retry|try again)[ _-](?:after|in)["':= ]{1,4}((?:\d{1,9}[hm](?=\d)){0,2}\d{1,9}(?:\.\d{1,6})? ?(?:ms|mil|s|m|h)?)/i;

/** The cause that an error's status shows, or else its words and codes. */
export function findCause({ text, codes, status, header }: ErrorSigns): Cause {
  const byWords = causeIn(text) ?? causeIn(codes.join(" "));
  const stated = status ?? Number(STATUS_IN_TEXT.exec(text)?.[1]);
  // Some services refuse with 403 or 503 when they mean 429.
  const isLimited = byWords === "rate_limited" || isSpent(header);
  if ((stated === 403 || stated === 503) && isLimited) return "rate_limited";
  if (stated === 403 && header("retry-after") !== undefined) return "rate_limited";
  return BY_STATUS[stated] ?? byWords ?? "unknown";
}

/** How long the other side asked the caller to wait, in milliseconds. */
export function askedWait({ text, header, retry_after }: ErrorSigns, now: Date): number | undefined {
  const given = header("retry-after") ?? retry_after;
  // The server's own date spares us the difference between its clock and ours, unless a proxy's has replaced it.
  const clocks = [Date.parse(header("date") ?? ""), now.getTime()];
  const until = (moment: number): number => moment - (clocks.find((clock) => clock <= moment) ?? moment);
  const reset = isSpent(header) ? Number(header("x-ratelimit-reset")) * SECOND : Number.NaN;
  const wait = [
    Number(header("retry-after-ms") || Number.NaN),
    Number(`${given}` || Number.NaN) * SECOND,
    /GMT$/.test(`${given}`) ? until(Date.parse(`${given}`)) : Number.NaN,
    waitIn(text),
    // Some services give the seconds that are left, and others the Unix time.
    reset > LONGEST_WAIT ? until(reset) : reset,
  ].find((each) => each >= 0);
  return wait === undefined ? undefined : Math.min(wait, LONGEST_WAIT);
}

/** The credential that the error names, else the first that wasn't just replaced. */
export function refusedCredential(
  text: string,
  credentials: readonly string[],
  replaced: readonly string[],
): string | undefined {
  const words = ` ${wordsOf(text)} `;
  const named = credentials
    .toSorted((a, b) => b.length - a.length)
    .find((name) => words.includes(` ${wordsOf(name.split(".").at(-1) ?? name)} `));
  return named ?? credentials.find((name) => !replaced.includes(name)) ?? credentials[0];
}

function isSpent(header: ErrorSigns["header"]): boolean {
  return header("x-ratelimit-remaining") === "0";
}

/** Reads "try again in 20 seconds" and "retry after 6m20s". Without such words it is NaN. */
function waitIn(text: string): number {
  const [, length] = WAIT_IN_TEXT.exec(text) ?? [];
  if (length === undefined) return Number.NaN;
  return [...length.toLowerCase().matchAll(/([\d.]+) ?([a-z]*)/g)].reduce(
    (sum, [, amount, unit = ""]) => sum + Number(amount) * (UNITS[unit] ?? SECOND),
    0,
  );
}

function causeIn(text: string): Cause | undefined {
  const words = wordsOf(text.replace(/\w{2,10}:\/\/\S+/g, " "));
  return BY_WORDS.find(([, pattern]) => pattern.test(words))?.[0];
}

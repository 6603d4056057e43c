import { classifyError } from "../calls/index.ts";
import { DAY, HOUR, MINUTE, SECOND } from "../core/clock.ts";
import type { Cause } from "../core/records/task.ts";
import { wordsOfName } from "../text/index.ts";

const LONGEST_TEXT = 4000;
const MOST_LINKS = 12;
const BODY_WAIT_MS = SECOND;
const TEXT_FIELDS = [
  ...["message", "msg", "statusText", "error", "error_description", "description", "detail", "reason"],
  ...["responseBody", "body", "data", "stderr"],
];

/** What an error shows, gathered from it and from whatever caused it. */
export interface ErrorSigns {
  text: string;
  /** Error codes and class names, such as `ECONNREFUSED` and `TimeoutError`. */
  codes: string[];
  status: number | undefined;
  header(name: string): string | undefined;
  /** In seconds, where a client library has already read the header. */
  retry_after: unknown;
}

type Fields = Record<string, unknown>;

/** Reads Node's errors, `fetch`'s and the usual HTTP clients', and anything else that was thrown. */
export function readError(error: unknown): ErrorSigns {
  const links = chainOf(error);
  const all = (...names: string[]): unknown[] =>
    links.flatMap((link) => names.map((name) => link[name])).filter((value) => value != null);
  const codes = all("code", "name", "type").filter((code) => typeof code === "string");
  const status = all("status", "statusCode", "status_code", "httpStatusCode", "code")
    .filter((value) => typeof value === "number" || typeof value === "string")
    .map(Number)
    .find((value) => value >= 400 && value <= 599);

  const thrown = Object(error) === error || error == null ? [] : [String(error)];
  const said = all(...TEXT_FIELDS).map((line) =>
    Buffer.isBuffer(line) ? line.toString("utf8", 0, LONGEST_TEXT) : line,
  );
  const lines = [...thrown, ...said].filter((line) => typeof line === "string" && line.trim() !== "");
  const text = [...new Set(lines)].join("\n");
  const unsaid = [status, ...all("code")].filter(
    (sign) => (typeof sign === "string" || typeof sign === "number") && !text.includes(`${sign}`),
  );
  const suffix = unsaid.length > 0 ? ` (${[...new Set(unsaid)].join(", ")})` : "";
  return {
    text: `${text.slice(0, LONGEST_TEXT) || "An error with no message"}${suffix}`,
    codes,
    status,
    header: (name) =>
      all("headers", "responseHeaders")
        .map((headers) => headerIn(headers, name))
        .find((value) => value !== undefined),
    retry_after: all("retryAfter", "retry_after")[0],
  };
}

/** The error that a returned HTTP failure stands for, if `result` is one. The caller can still read its body. */
export async function errorInResponse(result: unknown): Promise<Error | undefined> {
  const response = Object(result) as Fields;
  const { ok, headers, status = response.statusCode, statusText = response.statusMessage ?? "" } = response;
  // A record of the caller's own may well have a `status`, but no headers beside it.
  const isResponse = ok === false || (typeof headers === "object" && headers !== null);
  if (!isResponse || typeof status !== "number" || status < 400) return undefined;
  const body =
    result instanceof Response ? await startOfBody(result) : bodyText(response.data ?? response.body);
  const message = [`HTTP ${status} ${statusText}`.trim(), body].filter(Boolean).join(": ");
  return Object.assign(new Error(message), { status, headers });
}

/** What a body says that its client has already read. */
function bodyText(body: unknown): string {
  const { message, error } = Object(body) as Fields;
  const text = [body, message, error, Object(error).message].find((each) => typeof each === "string");
  return text?.slice(0, LONGEST_TEXT).trim() ?? "";
}

/** A body may be endless or never come, and the status says enough without it. */
async function startOfBody(response: Response): Promise<string> {
  const reader = response.bodyUsed || response.body?.locked ? undefined : response.clone().body?.getReader();
  if (!reader) return "";
  const giveUp = (): void => void reader.cancel().catch(() => undefined);
  const timer = setTimeout(giveUp, BODY_WAIT_MS);
  const chunk = await reader.read().then(
    ({ value }) => value,
    () => undefined,
  );
  clearTimeout(timer);
  giveUp();
  return new TextDecoder().decode(chunk?.subarray(0, LONGEST_TEXT)).trim();
}

function chainOf(error: unknown): Fields[] {
  const links: Fields[] = [];
  const queue = [error];
  for (const link of queue) {
    if (link === null || typeof link !== "object" || links.includes(link as Fields)) continue;
    if (links.push(link as Fields) === MOST_LINKS) break;
    const { cause, response, error: inner, lastError, data, $metadata, $response, errors } = link as Fields;
    queue.push(
      cause,
      response,
      inner,
      lastError,
      data,
      $metadata,
      $response,
      ...(Array.isArray(errors) ? errors.slice(0, 3) : []),
    );
  }
  return links;
}

function headerIn(headers: unknown, name: string): string | undefined {
  const { get } = Object(headers) as Fields;
  const value =
    typeof get === "function"
      ? get.call(headers, name)
      : Object.entries(Object(headers)).find(([key]) => key.toLowerCase() === name)?.[1];
  return value === undefined || value === null ? undefined : String(value);
}

const LONGEST_WAIT = 7 * DAY;
const UNITS: Record<string, number> = { ms: 1, mil: 1, s: SECOND, m: MINUTE, h: HOUR };

const WAIT_IN_TEXT =
  /\b(?:retry|try again)[ _-](?:after|in)["':= ]{1,4}((?:\d{1,9}[hm](?=\d)){0,2}\d{1,9}(?:\.\d{1,6})? ?(?:ms|mil|s|m|h)?)/i;

/** The cause that an error's status shows, or else its words and codes. */
export function findCause({ text, codes, status, header }: ErrorSigns): Cause {
  const { family, status: stated } = classifyError(text).service({ status, codes });
  // Some services refuse with 403 or 503 when they mean 429, and say so only in a header.
  if ((stated === 403 || stated === 503) && isSpent(header)) return "rate_limited";
  if (stated === 403 && header("retry-after") !== undefined) return "rate_limited";
  return family ?? "unknown";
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
  const words = ` ${wordsOfName(text)} `;
  const named = credentials
    .toSorted((a, b) => b.length - a.length)
    .find((name) => words.includes(` ${wordsOfName(name.split(".").at(-1) ?? name)} `));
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

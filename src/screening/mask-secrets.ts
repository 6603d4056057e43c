import { assignments, commandArguments } from "./secrets/assignments.ts";
import { privateKeys, providerTokens } from "./secrets/known-formats.ts";
import { logins, urlPasswords } from "./secrets/logins.ts";
import { secrecyOf } from "./secrets/secret-name.ts";
import { isSecretValue, MASK, type Secret } from "./secrets/secret-value.ts";
import { toldSecrets } from "./secrets/told-secrets.ts";
import { withoutPrivate } from "./without-private.ts";

export { MASK, type Secret };

const DETECTORS = [
  privateKeys,
  providerTokens,
  urlPasswords,
  assignments,
  commandArguments,
  toldSecrets,
  logins,
];
const SHORTEST_TEXT_WITH_SECRET = 7;

/** A mask changes what its neighbours are read as, so masked text is read again. The limit keeps the time linear. */
const MOST_READINGS = 4;

/** Fields that say what the `value` beside them is: `{ predicate: "password", value }`, `{ name: "API_KEY", value }`. */
const NAMING_FIELDS = ["predicate", "name", "key", "Name", "Key"];

/** Every secret in the text, in order and without overlaps. */
export function findSecrets(text: string): Secret[] {
  if (text.length < SHORTEST_TEXT_WITH_SECRET) return [];
  const merged: Secret[] = [];
  for (const secret of DETECTORS.flatMap((detect) => detect(text)).sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && secret.start <= last.end) last.end = Math.max(last.end, secret.end);
    else merged.push(secret);
  }
  return merged;
}

/** The text with `MASK` in place of each secret, and without what is marked private. Masking it again changes nothing. */
export function maskSecrets(text: string): string {
  let masked = withoutPrivate(text);
  for (let reading = 0; reading < MOST_READINGS; reading++) {
    const secrets = findSecrets(masked);
    if (secrets.length === 0) break;
    masked = replaceSecrets(masked, secrets);
  }
  return masked;
}

/** Masks the value of a field, which its name alone may show to be secret, as in `{ api_key: "…" }`. */
export function maskField<T>(name: string, value: T): T | string {
  if (typeof value !== "string" && typeof value !== "number") return value;
  const secrecy = secrecyOf(name);
  if (typeof value === "number") return secrecy === "password" && value > 999 ? MASK : value;
  return secrecy && isSecretValue(value, secrecy) ? MASK : maskSecrets(value);
}

/** The name that a record's field goes by when it is masked. */
export function fieldName(record: Record<string, unknown>, key: string): string {
  if (key !== "value" && key !== "Value") return key;
  const name = NAMING_FIELDS.map((field) => record[field]).find((given) => typeof given === "string");
  return typeof name === "string" ? name.replace(/[_ ]is$/, "") : key;
}

/** A copy of JSON-like data with the secrets in its strings and keys masked. */
export function maskDeep<T>(value: T): T {
  return maskUnder("", value) as T;
}

/** Whether a secret was taken out of this text. */
export function isMasked(text: string): boolean {
  return text.includes(MASK);
}

function maskUnder(name: string, value: unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => maskUnder(name, item));
  if (value === null || typeof value !== "object" || value instanceof Date) return maskField(name, value);
  const record = value as Record<string, unknown>;
  return Object.fromEntries(
    Object.entries(record).map(([key, item]) => [maskSecrets(key), maskUnder(fieldName(record, key), item)]),
  );
}

function replaceSecrets(text: string, secrets: Secret[]): string {
  let masked = "";
  let from = 0;
  for (const { start, end } of secrets) {
    masked += text.slice(from, start) + MASK;
    from = end;
  }
  return masked + text.slice(from);
}

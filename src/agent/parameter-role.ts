import { secrecyOf, wordsOf } from "../screening/secrets/secret-name.ts";
import { looksRandom } from "../screening/secrets/secret-value.ts";
import type { Parameter } from "./parameters.ts";

/**
 * A `secret` is never stored and identifies nothing. A `guarded` value, as under `issue_key` or `auth.user`, may
 * be either a secret or the target, so it tells tasks apart without being stored. A `volatile` one changes from
 * one attempt to the next.
 */
export type Role = "secret" | "guarded" | "volatile" | "identifying";

/** What a caller says of a task's parameters. A name also covers everything beneath it. */
export interface Naming {
  /** The parameters that say what the target is. The default is all that are neither secret nor volatile. */
  identify?: readonly string[] | undefined;
  /** Secret parameters whose names don't show it. */
  secrets?: readonly string[] | undefined;
  /** Further parameters that change from one attempt to the next. */
  volatile?: readonly string[] | undefined;
}

const OTHER_SECRETS = /\b(?:jwt|bearer|signature|otp|creds|secrets|tokens|passwords|api ?keys)$/;
const VOLATILE_NAME =
  /(?:\b(?:req|request|trace|correlation|span|attempt|call|invocation) ?(?:id|uuid)|\bidempotency (?:key|token)|\b(?:nonce|timestamp|traceparent)|^(?:ts|now|time|attempts?|retry|retries|retry count|signal|deadline)|\b(?:created|updated|requested|sent|started|queued|issued) at)(?: ms)?$/;
const TIMESTAMP = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:?\d\d)?$/;

export function roleOf(parameter: Parameter, { identify, secrets, volatile }: Naming): Role {
  const { path, value } = parameter;
  const names = path.filter((key) => !/^\d+$/.test(key));
  const own = names.at(-1) ?? "";
  const words = wordsOf(own);
  const secrecy = secrecyOf(own);
  if (isNamed(parameter, secrets)) return "secret";
  // `with_credentials: true` is a switch.
  if (typeof value === "boolean") return isNamed(parameter, volatile) ? "volatile" : "identifying";
  if ((secrecy && secrecy !== "maybe") || OTHER_SECRETS.test(words)) return "secret";
  if (identify?.includes(parameter.name)) return "identifying";
  if (secrecy && !/\bkey$/.test(words)) return "secret";
  if (isNamed(parameter, volatile) || VOLATILE_NAME.test(words)) return "volatile";
  if (names.some((name) => secrecyOf(name) || OTHER_SECRETS.test(wordsOf(name)))) {
    return looksRandom(String(value)) && !/[/.]/.test(String(value)) ? "secret" : "guarded";
  }
  return TIMESTAMP.test(String(value)) ? "volatile" : "identifying";
}

export function isNamed({ name }: Parameter, names: readonly string[] = []): boolean {
  return names.some((given) => name === given || name.startsWith(`${given}.`));
}

import { findSecrets, looksRandom, MASK, secrecyOf } from "../screening/index.ts";
import { wordsOfName } from "../text/index.ts";
import { type Parameter, parametersOf, partsOf, withUrlParts } from "./parameters.ts";

export type Sorted = Parameter & { role: Role; isUrlPart?: true };

/** A task's parameters with their roles. Each part of a URL that doesn't identify is masked in it, and listed last. */
export function sortParameters(task: unknown, naming: Naming): Sorted[] {
  const sorted = (parameter: Parameter): Sorted => ({ ...parameter, role: roleOf(parameter, naming) });
  const read = parametersOf(task)
    .map(sorted)
    .map((whole) => {
      const parts = whole.role === "identifying" ? partsOf(whole).map(sorted) : [];
      return { whole, parts: parts.filter(({ role }) => role !== "identifying") };
    });
  return [
    ...read.map(({ whole, parts }) => masking(whole, parts)),
    ...read.flatMap(({ parts }) => parts.map((part): Sorted => ({ ...part, isUrlPart: true }))),
  ];
}

function masking(url: Sorted, parts: readonly Parameter[]): Sorted {
  const keys = new Set(parts.map(({ path }) => path.at(-1)));
  return keys.size === 0 ? url : { ...url, value: withUrlParts(`${url.value}`, keys, MASK) };
}

/** Whether a parameter is a secret by its name, or may be one and looks it, as `?key=` in a URL does. */
export function seemsSecret({ role, value, isUrlPart }: Sorted): boolean {
  return role === "secret" || (role === "guarded" && (isUrlPart ?? isOpaque(value)));
}

/** The secrets among parameters, and those that their text holds, as a command line may. */
export function secretsIn(parameters: readonly Sorted[]): string[] {
  const within = (text: string): string[] =>
    findSecrets(text).map(({ start, end }) => text.slice(start, end));
  return [...textsOf(parameters.filter(seemsSecret)), ...textsOf(parameters).flatMap(within)];
}

export function textsOf(parameters: readonly Parameter[]): string[] {
  return parameters.flatMap(({ value }) => (value === null ? [] : String(value)));
}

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

const OTHER_SECRETS = /\b(?:jwt|bearer|sig|signature|otp|creds|secrets|tokens|passwords|api ?keys)$/;
/** The id of a pull request, or of any other kind of request that a business keeps, names a target. */
const CALL_ID =
  /(?:(?:^|\b(?:x|ms|amz|amzn|client|http) )req(?:uest)?|\b(?:trace|correlation|span|attempt|call|invocation)) ?(?:id|uuid)$/;
const VOLATILE_NAME =
  /(?:\bidempotency (?:key|token)|\b(?:nonce|timestamp|traceparent)|^(?:ts|now|time|attempts?|retry|retries|retry count|signal|deadline)|\b(?:created|updated|requested|sent|started|queued|enqueued|received|issued) at)(?: ms)?$/;
/** Under any other name, such as `day` or `from`, a time says what the task is about. */
const MOMENT_NAME = /^(?:at|when|(?:run|request|current) (?:at|time))$/;
const TIMESTAMP = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:?\d\d)?$/;

function roleOf(parameter: Parameter, { identify, secrets, volatile }: Naming): Role {
  const { path, value, label } = parameter;
  const keys = path.filter((key) => !/^\d+$/.test(key));
  const names = label === undefined ? keys : [...keys.slice(0, -1), label];
  const own = names.at(-1) ?? "";
  const words = wordsOfName(own);
  const secrecy = secrecyOf(own);
  if (isNamed(parameter, secrets)) return "secret";
  // `with_credentials: true` is a switch, and `max_tokens: 100` a count.
  if (typeof value === "boolean" || (/\btokens$/.test(words) && /^(?:\d{1,8}|null)$/.test(`${value}`))) {
    return isNamed(parameter, volatile) ? "volatile" : "identifying";
  }
  if ((secrecy && secrecy !== "maybe") || OTHER_SECRETS.test(words)) return "secret";
  if (identify?.includes(parameter.name)) return "identifying";
  if (secrecy && !/\bkey$/.test(words)) return "secret";
  if (isNamed(parameter, volatile) || CALL_ID.test(words) || VOLATILE_NAME.test(words)) return "volatile";
  if (names.slice(0, -1).some((name) => secrecyOf(name) || OTHER_SECRETS.test(wordsOfName(name)))) {
    return isOpaque(value) ? "secret" : "guarded";
  }
  // A random `key` may as well be an object's hash. Only a known form of credential settles it.
  if (secrecy) return findSecrets(`${value}`).length > 0 ? "secret" : "guarded";
  return MOMENT_NAME.test(words) && TIMESTAMP.test(`${value}`) ? "volatile" : "identifying";
}

/** Whether a value looks like a credential, and not like a word, a path or a file's name. */
function isOpaque(value: Parameter["value"]): boolean {
  return looksRandom(`${value}`) && !/[/.]/.test(`${value}`);
}

export function isNamed({ name }: Parameter, names: readonly string[] = []): boolean {
  return names.some((given) => name === given || name.startsWith(`${given}.`));
}

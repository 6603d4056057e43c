import { digest } from "../core/digest.ts";
import { HardwonError } from "../core/errors.ts";
import type { TaskView } from "../core/records/task.ts";
import { excerpt } from "../core/wording.ts";
import { MASK, maskSecrets } from "../screening/index.ts";
import { wordsOfName } from "../text/index.ts";
import { hideValues } from "./hide-values.ts";
import {
  isNamed,
  type Naming,
  type Role,
  type Sorted,
  secretsIn,
  seemsSecret,
  sortParameters,
  textsOf,
} from "./sort-parameters.ts";

const MOST_SHOWN = 40;
const LONGEST_SHOWN = 200;

/** A secret this short, such as "old", is as likely to be a word of another parameter by chance. */
const SHORTEST_EMBEDDED = 6;

/** Keys that name a thing. No fresh credential must ever be put in their place. */
const NAMING_KEY = /\b(?:issue|ticket|project|space|item|record|file|job|task|user ?name|user)(?: key)?$/;

export interface ReadTask {
  /** What may be stored. */
  view: TaskView;
  /** The names of the parameters that may hold a credential, the surest first. */
  credentials: string[];
  /** The values that must not be stored. */
  hidden: string[];
}

/** Sorts a task's parameters into what identifies it, what is secret and what is noise. */
export function readTask(
  task: unknown,
  options: Naming & { name?: string | undefined; user_id?: string | undefined },
): ReadTask {
  const { name = "task", identify, user_id } = options;
  const parameters = sortParameters(task, options);
  refuseSecretIdentity(parameters, identify);
  const having = (...roles: Role[]): Sorted[] =>
    roles.flatMap((role) => parameters.filter((each) => each.role === role));

  const secrets = secretsIn(parameters);
  const embedded = secrets.filter((secret) => secret.length >= SHORTEST_EMBEDDED);
  const steady = having("identifying", "guarded")
    .filter(({ value }) => value !== null)
    .map((each) => withoutSecrets(each, embedded));
  const named = steady.filter((each) => isNamed(each, identify));
  // A task that has none of the named parameters must not share its lessons with every other such task.
  const identity = named.length > 0 ? named : steady;

  const fingerprint = (some: Sorted[]): string =>
    digest([name, user_id, some.map(({ path, value }) => [path, value])]).slice(0, 32);
  const view = {
    name,
    target: fingerprint(identity),
    exact: fingerprint(steady),
    identity: shown(identity.filter(({ role }) => role === "identifying")),
    parameters: shown([...having("secret"), ...steady]),
  };
  const credentials = credentialsAmong(having("secret", "guarded"));
  return { view, credentials, hidden: [...secrets, ...textsOf(having("guarded"))] };
}

function refuseSecretIdentity(parameters: readonly Sorted[], identify: readonly string[] = []): void {
  const secret = parameters.find(({ name, role }) => role === "secret" && identify.includes(name));
  if (!secret) return;
  throw new HardwonError(
    "invalid_input",
    `identify: ${secret.name} is a secret, and no lesson may depend on one.`,
    "Name a parameter that says whose secret it is, such as an account's id.",
  );
}

/** A parameter that only may be a secret comes into question when no other does. */
function credentialsAmong(parameters: readonly Sorted[]): string[] {
  const sure = parameters.filter(seemsSecret);
  const possible = parameters.filter(
    ({ name, value }) => !NAMING_KEY.test(wordsOfName(name)) && !/\/|\.\w{1,5}$/.test(`${value}`),
  );
  return (sure.length > 0 ? sure : possible)
    .toSorted((a, b) => Number(a.value === null) - Number(b.value === null))
    .map(({ name }) => name);
}

/** A guarded value goes only into a digest, so it stays whole. */
function withoutSecrets(parameter: Sorted, secrets: readonly string[]): Sorted {
  const { role, value } = parameter;
  if (role === "guarded" || typeof value !== "string") return parameter;
  return { ...parameter, value: maskSecrets(hideValues(value, secrets)) };
}

function shown(parameters: readonly Sorted[]): Record<string, string> {
  const entries = parameters
    .slice(0, MOST_SHOWN)
    .map(({ name, value, role }) => [
      name,
      role === "identifying" ? excerpt(`${value}`, LONGEST_SHOWN) : MASK,
    ]);
  return Object.fromEntries(entries);
}

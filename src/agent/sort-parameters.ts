import { findSecrets, MASK } from "../screening/index.ts";
import { isOpaque, type Naming, type Role, roleOf } from "./parameter-role.ts";
import { type Parameter, parametersOf, partsOf } from "./parameters.ts";
import { withUrlParts } from "./url-parts.ts";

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

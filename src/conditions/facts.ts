import { onceEach } from "../core/once-each.ts";
import type { Environment, EnvironmentValue } from "../core/records/environment.ts";
import { canonicalKey, isOpenEnded, JAVA } from "./keys.ts";
import { inModernJava } from "./version.ts";

/** What is known of one key: `undefined` is unknown and `null` is known to be absent. */
export type Fact = EnvironmentValue | undefined;
export type Scalar = string | number | boolean;

const LONGEST_WILDCARD = 256;

/** What `environment` says of `key`, however either spells it. */
export function factOf(environment: Environment, key: string): Fact {
  const wanted = canonicalKey(key);
  const fact = lookUp(environment, wanted);
  const isJavaVersion = wanted === JAVA && (typeof fact === "string" || typeof fact === "number");
  return isJavaVersion ? inModernJava(String(fact)) : fact;
}

function lookUp(environment: Environment, wanted: string): Fact {
  if (Object.hasOwn(environment, wanted)) return environment[wanted];
  const facts = indexOf(environment);
  if (facts.has(wanted)) return facts.get(wanted);
  const asPackage = packageSpelling(wanted);
  if (facts.has(asPackage)) return facts.get(asPackage);
  return wildcardsOver(wanted).some((wildcard) => facts.get(wildcard) === null) ? null : undefined;
}

/** `dep.*` and `dep.pixi.*` for `dep.pixi.js`. */
function wildcardsOver(key: string): string[] {
  const dots = [...key.slice(0, LONGEST_WILDCARD).matchAll(/\./g)];
  return dots.map(({ index }) => `${key.slice(0, index)}.*`);
}

/** The values that a known fact holds: none when it is absent. */
export function valuesOf(fact: EnvironmentValue): Scalar[] {
  if (fact === null) return [];
  return Array.isArray(fact) ? fact : [fact];
}

/** `"tool.docker": false` is a natural way to say that it isn't there. For other keys `false` is a value. */
export function isAbsent(key: string, fact: EnvironmentValue): boolean {
  return valuesOf(fact).length === 0 || (fact === false && (key === "ci" || isOpenEnded(key)));
}

/** Later layers override earlier ones. A layer's `"dep.*": null` also hides the `dep.` keys beneath it. */
export function mergeEnvironments(...layers: (Environment | undefined)[]): Environment {
  const merged = new Map<string, EnvironmentValue>();
  for (const layer of layers) {
    const facts = Object.entries(layer ?? {}).map(([key, value]) => [canonicalKey(key), value] as const);
    const absent = new Set(
      facts.flatMap(([key, value]) => (value === null && key.endsWith(".*") ? key : [])),
    );
    for (const key of absent.size > 0 ? merged.keys() : []) {
      if (wildcardsOver(key).some((wildcard) => absent.has(wildcard))) merged.delete(key);
    }
    for (const [key] of facts) merged.delete(packageSpelling(key));
    for (const [key, value] of facts) merged.set(key, value);
  }
  return Object.fromEntries(merged);
}

/** Python and Cargo take `typing_extensions` and `typing-extensions` for one package. */
function packageSpelling(key: string): string {
  return key.startsWith("dep.") ? `dep.${key.slice("dep.".length).replace(/[_.]/g, "-")}` : key;
}

// One environment is checked against thousands of lessons. Environments are never changed once in use.
const indexOf = onceEach((environment: Environment): Map<string, EnvironmentValue> => {
  const facts = Object.entries(environment).map(([key, value]) => [canonicalKey(key), value] as const);
  return new Map([...facts.map(([key, value]) => [packageSpelling(key), value] as const), ...facts]);
});

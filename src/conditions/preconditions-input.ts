import { z } from "zod";
import { HardwonError, type Warning } from "../core/errors.ts";
import { nearest } from "../core/nearest.ts";
import { environmentSchema, type Preconditions } from "../core/records/environment.ts";
import { checkPreconditions, explainClause, PARTS, type Part } from "./check-preconditions.ts";
import { GRAMMAR } from "./condition.ts";
import { factOf } from "./facts.ts";
import { findContradictions } from "./find-contradictions.ts";
import { CLOSED_KEYS, FIXED_KEYS, familyOf, isDetectable, isVersionKey, KEY_FAMILIES } from "./keys.ts";
import { conditionFor, parseCondition, printCondition } from "./parse.ts";
import { readRange } from "./version-range.ts";

const MOST_CONDITIONS = 100;
const condition = z.string().max(2000);
const conditions = z.union([z.array(condition).max(MOST_CONDITIONS), condition]);

export const preconditionsInputSchema = z.strictObject({
  must: conditions.describe(`All must be true. ${GRAMMAR}`),
  must_not: conditions.describe("All must be false. May be []"),
  typical_env: z
    .union([environmentSchema, z.string()])
    .describe("Where it was learned: facts, or a sentence"),
});

export type PreconditionsInput = z.input<typeof preconditionsInputSchema>;

const EXAMPLE =
  'For example: { "must": ["renderer = dom"], "must_not": [], "typical_env": { "renderer": "dom" } }.';

/**
 * Preconditions in their stored form, with a warning for each condition that detection can't settle.
 * Throws `invalid_input` for a missing part, an empty `must`, an impossible value, a contradiction or an atypical
 * `typical_env`.
 */
export function acceptPreconditions(input: Partial<PreconditionsInput> | undefined): {
  preconditions: Preconditions;
  warnings: Warning[];
} {
  const { must, must_not, typical_env } = input ?? {};
  if (must === undefined || must_not === undefined || typical_env === undefined) {
    const missing = Object.entries({ must, must_not, typical_env }).filter(([, part]) => part === undefined);
    refuse(missing.map(([name]) => `preconditions.${name} is required`).join("; "), EXAMPLE);
  }
  const preconditions = { must: asList(must), must_not: asList(must_not), typical_env };
  if (preconditions.must.length === 0) {
    refuse("preconditions.must is empty, so nothing says where the lesson applies", EXAMPLE);
  }
  for (const text of PARTS.flatMap((part) => preconditions[part])) {
    const impossible = impossibilityIn(text, typical_env);
    if (impossible) refuse(impossible.problem, impossible.hint);
  }
  refuseContradictions(preconditions);
  const warnings = PARTS.flatMap((part) =>
    preconditions[part].flatMap((text) => warningFor(part, text) ?? []),
  );
  return { preconditions, warnings };
}

export function asList(given: string | string[]): string[] {
  return [...new Set([given].flat().map((text) => text.trim()))].filter(Boolean);
}

/** In `must_not`, a value that no place has would let the lesson apply just where it was meant not to. */
export function impossibilityIn(
  text: string,
  typical: Preconditions["typical_env"],
): { problem: string; hint: string } | undefined {
  const parsed = parseCondition(text);
  const [, versioned = "", range] = /^(\S+)\s+matches\b\s*(.*)$/i.exec(text) ?? [];
  if (parsed.kind === "prose" && isVersionKey(versioned.toLowerCase()))
    return {
      problem: `In "${text}", ${range || "what follows matches"} is not a range of versions`,
      hint: "Write one such as >=18 or ^3.2.",
    };
  if (parsed.kind !== "in") return undefined;
  const { key, values } = parsed;
  const valid = CLOSED_KEYS.get(key);
  // A caller whose own environment has another value supplies this key itself.
  const own = typeof typical === "string" ? [] : [factOf(typical, key) ?? []].flat().map(String);
  const isValid = (value: string): boolean => valid?.includes(value.toLowerCase()) ?? true;
  const wrong = values.find(
    (value) => (own.every(isValid) && !isValid(value)) || (isDetectable(key) && value.includes("|")),
  );
  if (wrong === undefined) return undefined;
  return {
    problem: `In "${text}", ${key} is never ${wrong}${valid ? `. Its values are: ${valid.join(", ")}` : ""}`,
    hint: `For alternatives write ${key} in (A, B).`,
  };
}

function refuseContradictions(preconditions: Preconditions): void {
  const contradictions = findContradictions(preconditions);
  if (contradictions.length > 0) {
    refuse(
      `The preconditions hold a contradiction: ${contradictions.join("; ")}`,
      "The lesson could never apply. Drop or change one of them; for alternatives write KEY in (A, B).",
    );
  }
  if (typeof preconditions.typical_env === "string") return;
  const { blocking } = checkPreconditions(preconditions, preconditions.typical_env);
  const broken = blocking.filter(({ reason }) => reason !== "unknown").map(explainClause);
  if (broken.length > 0) {
    refuse(
      `preconditions.typical_env contradicts the lesson's own conditions: it ${broken.join("; it ")}`,
      "Describe a place where the lesson applies, or correct the conditions.",
    );
  }
}

function warningFor(part: Part, text: string): Warning | undefined {
  const parsed = parseCondition(text);
  if (parsed.kind === "prose") {
    const form = nearestForm(text);
    const move = form?.negated ? `, in ${part === "must" ? "must_not" : "must"}` : "";
    const advice = form
      ? `The nearest valid form is: ${form.condition}${move}`
      : "For example: renderer = dom";
    return {
      code: "prose_condition",
      message: `Code can't check "${text}", so it blocks the lesson until a caller answers it through confirm. The grammar is: ${GRAMMAR}. ${advice}`,
    };
  }
  if (isDetectable(parsed.key)) return undefined;
  return {
    code: "unknown_key",
    message: `No detector supplies the key ${parsed.key}, so "${text}" blocks the lesson unless a caller gives it in environment. The nearest known key is ${nearestKey(parsed.key)}.`,
  };
}

function refuse(problem: string, hint: string): never {
  throw new HardwonError("invalid_input", `${problem}.`, hint);
}

/** The values that detection gives, by which a sentence betrays the key that it is about. */
export const KEYS_BY_VALUE = new Map(
  Object.entries({
    renderer: ["dom", "canvas", "webgl"],
    os: ["linux", "macos", "windows"],
    arch: ["x64", "arm64"],
    shell: ["bash", "zsh", "fish", "powershell"],
    package_manager: ["npm", "pnpm", "yarn", "bun", "pip", "uv", "poetry", "cargo", "maven", "gradle"],
    module_type: ["esm", "commonjs"],
    test_runner: ["pytest", "unittest", "vitest", "jest", "mocha"],
    lang: ["typescript", "javascript", "python", "rust", "java", "ruby"],
  }).flatMap(([key, values]) => values.map((value) => [value, key] as const)),
);

const LONGEST_READ = 300;
const NEGATION = /!=|\b(?:not|no|never|without)\b|n't\b/i;
const ATTEMPT =
  /^([^\s=<>!:~^]+) ?(?:(!=|={1,3}|:|(?:is not|is|equals|not in|in|matches|match)\b) ?|(?=[<>~^\d]))(.+)$/i;

/** The condition that a piece of prose comes closest to. `negated` means that it belongs in the other part. */
export function nearestForm(prose: string): { condition: string; negated: boolean } | undefined {
  const text = prose.slice(0, LONGEST_READ).replace(/\s+/g, " ");
  const first = text.split(/ (?:and|&&) /i)[0] ?? text;
  const condition = [first, asPresence(first), asAttempt(first), byKnownValue(text)]
    .map((form) => parseCondition(form ?? ""))
    .find(({ kind }) => kind !== "prose");
  return condition && { condition: printCondition(condition), negated: NEGATION.test(first) };
}

/** "docker is installed", "uses react". */
function asPresence(text: string): string | undefined {
  const name =
    /^(\S+) (?:is |does )?(?:not )?(?:installed|present|available|exists?)$/i.exec(text)?.[1] ??
    /\b(?:uses|has|needs|requires) (\S+)$/i.exec(text)?.[1];
  if (!name || KEYS_BY_VALUE.has(name.toLowerCase())) return undefined;
  return `${isDetectable(name) ? name : nearestKey(name.toLowerCase())} exists`;
}

/** "os is linux", "os in [linux, macos]", "react >= 18.2.0". */
function asAttempt(text: string): string | undefined {
  const [, written, operator = "", operand] = ATTEMPT.exec(text) ?? [];
  if (!written || !operand) return undefined;
  const key = written.toLowerCase();
  if (!/=|:|is|equals/i.test(operator) && readRange(operand)) return `${nearestKey(key)} matches ${operand}`;
  if (operator === "" || /^match/i.test(operator)) return undefined;
  const values = operand.replace(/[[\](){}"']/g, "").split(/,|\|| or /);
  return conditionFor(
    written,
    values.filter((value) => value.trim() !== ""),
  );
}

/** "the page is DOM-based". */
function byKnownValue(text: string): string | undefined {
  const words = text.toLowerCase().match(/[a-z\d]+/g) ?? [];
  const key = words.map((word) => KEYS_BY_VALUE.get(word)).find(Boolean);
  return key && conditionFor(key, [...new Set(words.filter((word) => KEYS_BY_VALUE.get(word) === key))]);
}

/** What people call the keys, where that is more than a slip of the finger. */
const OTHER_NAMES = new Map(
  Object.entries({
    os: ["platform", "system", "operating_system"],
    arch: ["architecture", "cpu"],
    lang: ["language", "languages"],
    "git.branch": ["branch"],
    project: ["repo", "repository"],
    package_manager: ["pm", "pkg_manager", "installer"],
    module_type: ["module", "modules", "module_system"],
    test_runner: ["test_framework", "runner", "tests"],
    renderer: ["rendering", "render"],
    dep: ["dependency", "dependencies", "package", "packages", "pkg", "lib", "library"],
    tool: ["bin", "binary", "command", "program"],
    file: ["path"],
  }).flatMap(([key, names]) => names.map((name) => [name, key] as const)),
);

const RUNTIMES = ["node", "python", "go", "rust", "java", "ruby", "bun", "deno"];

/** The detected key that `key` most likely stands for. A word like no other is taken for a dependency. */
export function nearestKey(key: string): string {
  if (isDetectable(key)) return key;
  const fixed = OTHER_NAMES.get(key) ?? nearest(key, FIXED_KEYS);
  if (fixed && isDetectable(fixed)) return fixed;

  const name = key.replace(/[._-]version$/, "");
  if (RUNTIMES.includes(name)) return `runtime.${name}`;
  const head = familyOf(name);
  const family = OTHER_NAMES.get(head) ?? nearest(head, KEY_FAMILIES);
  const member = name.slice(head.length + 1) || "<name>";
  if (family && isDetectable(`${family}.${member}`)) return `${family}.${member}`;
  return /\.(?:json|toml|ya?ml|txt|lock|md|cfg|ini|sh|xml|mod)$|^\.|file$/.test(name)
    ? `file.${name}`
    : `dep.${name}`;
}

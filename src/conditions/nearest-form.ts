import { isDetectable } from "./keys.ts";
import { nearestKey } from "./nearest-key.ts";
import { parseCondition } from "./parse.ts";
import { conditionFor, printCondition } from "./print.ts";
import { readRange } from "./version-range.ts";

/** The values that detection gives, by which a sentence betrays the key that it is about. */
const KEYS_BY_VALUE = new Map(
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

/** "os == linux", "os in [linux, macos]", "react >= 18.2.0". */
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

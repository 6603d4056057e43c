import type { Environment, Preconditions } from "../core/records/environment.ts";
import { checkPreconditions, describeFact, PARTS, type Part } from "./check-preconditions.ts";
import { valuesOf } from "./facts.ts";
import { findContradictions } from "./find-contradictions.ts";
import { CLOSED_KEYS, FIXED_KEYS, isDetectable, PROJECT_ALIASES } from "./keys.ts";
import { parseCondition } from "./parse.ts";
import {
  asList,
  impossibilityIn,
  KEYS_BY_VALUE,
  nearestForm,
  nearestKey,
  type PreconditionsInput,
} from "./preconditions-input.ts";

/** Something that the writer of conditions should know, in the words of the editor's fields. */
interface Remark {
  field: keyof Preconditions;
  /** The conditions can't be saved like this. */
  blocks: boolean;
  message: string;
}

const FIELD_NAMES: Record<Part, string> = { must: "Only if", must_not: "Not if" };
const ATTEMPTED_TEST = /^([^\s=<>!]+)\s*(?:[=<>!]|(?:in|matches|exists)\b|$)/i;

/** All that `acceptPreconditions` would refuse or warn of, at once and by field, for a person who is typing. */
export function remarksOn({ must, must_not, typical_env }: PreconditionsInput): Remark[] {
  const conditions = { must: asList(must), must_not: asList(must_not), typical_env };
  const onClauses = PARTS.flatMap((part) =>
    conditions[part].flatMap((text) => {
      const remark = remarkOn(text, part, typical_env);
      return remark ? { field: part, ...remark } : [];
    }),
  );
  return onClauses.some(({ blocks }) => blocks) ? onClauses : [...onTheWhole(conditions), ...onClauses];
}

function remarkOn(
  text: string,
  part: Part,
  typical: Preconditions["typical_env"],
): Omit<Remark, "field"> | undefined {
  const impossible = impossibilityIn(text, typical);
  if (impossible) return { blocks: true, message: `${impossible.problem}. ${impossible.hint}` };
  const parsed = parseCondition(text);
  if (parsed.kind !== "prose") {
    if (isDetectable(parsed.key)) return undefined;
    const message = `Hardwon doesn't detect \`${parsed.key}\`, so the lesson is held back unless an agent supplies it. The nearest known key is \`${nearestKey(parsed.key)}\`.`;
    return { blocks: false, message };
  }
  const form = nearestForm(text);
  const elsewhere = form?.negated ? ` under ${FIELD_NAMES[part === "must" ? "must_not" : "must"]}` : "";
  const advice = form ? `Did you mean \`${form.condition}\`${elsewhere}?` : "Write one such as `os = linux`.";
  // A known key followed by an operator, or by nothing, is a slip and not a sentence.
  return isDetectable(ATTEMPTED_TEST.exec(text)?.[1]?.toLowerCase() ?? "")
    ? { blocks: true, message: `"${text}" can't be read as a condition. ${advice}` }
    : {
        blocks: false,
        message: `Code can't check "${text}", so the lesson is held back until an agent confirms it. ${advice}`,
      };
}

function onTheWhole(conditions: Preconditions): Remark[] {
  const error = (field: Remark["field"], message: string): Remark => ({ field, blocks: true, message });
  if (conditions.must.length === 0)
    return [error("must", "Give at least one condition, to say where the lesson applies.")];
  const contradictions = findContradictions(conditions, FIELD_NAMES);
  if (contradictions.length > 0) {
    const field = findContradictions({ ...conditions, must_not: [] }).length > 0 ? "must" : "must_not";
    return contradictions.map((each) => error(field, `The lesson could never apply: ${each}.`));
  }
  if (typeof conditions.typical_env === "string") return [];
  return checkPreconditions(conditions, conditions.typical_env)
    .blocking.filter(({ reason }) => reason !== "unknown")
    .map(({ part, condition, actual }) =>
      error(
        "typical_env",
        `The lesson wouldn't apply in its typical place: ${FIELD_NAMES[part]} says \`${condition}\`, and here it is ${describeFact(actual)}.`,
      ),
    );
}

/** The keys that a condition can name, each with the values to offer: this environment's, then the usual ones. */
export function knownValues(environment: Environment): Record<string, string[]> {
  const own = Object.keys(environment).filter((key) => key !== PROJECT_ALIASES && !key.endsWith(".*"));
  return Object.fromEntries(
    [...new Set([...FIXED_KEYS, ...own.sort()])].map((key) => {
      const usual =
        CLOSED_KEYS.get(key) ?? [...KEYS_BY_VALUE].flatMap(([value, of]) => (of === key ? value : []));
      return [key, [...new Set([...valuesOf(environment[key] ?? null).map(String), ...usual])]];
    }),
  );
}

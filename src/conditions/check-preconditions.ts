import { onceEach } from "../core/once-each.ts";
import type { Environment, EnvironmentValue, Preconditions } from "../core/records/environment.ts";
import { type Condition, type Truth, truthOf } from "./condition.ts";
import { evaluate } from "./evaluate.ts";
import { type Fact, factOf, valuesOf } from "./facts.ts";
import { PROJECT_ALIASES } from "./keys.ts";
import { parseCondition } from "./parse.ts";

export type Part = "must" | "must_not";
export const PARTS: readonly Part[] = ["must", "must_not"];

/** The conditions of a lesson. One that has none applies everywhere. */
export type Clauses = Pick<Preconditions, Part> & Partial<Preconditions>;

/** A caller's answers to prose conditions, by their text. */
export type Confirmations = Record<string, boolean>;

export interface ClauseResult {
  part: Part;
  /** As the lesson has it. */
  condition: string;
  truth: Truth;
  /** The fact at the condition's key, or the answer to prose. `null` when it is absent or unknown. */
  actual: EnvironmentValue;
  /** Set when the clause blocks the lesson. */
  reason?: "unmet" | "excluded" | "unknown";
}

type BlockingClause = ClauseResult & Required<Pick<ClauseResult, "reason">>;

export interface Applicability {
  applies: boolean;
  /** Every clause, in the lesson's order. */
  clauses: ClauseResult[];
  /** The clauses that block it, with those that are certain before those that are unknown. */
  blocking: BlockingClause[];
}

/** A lesson applies only if every `must` is true and every `must_not` is false. Unknown blocks, in both. */
export function checkPreconditions(
  preconditions: Clauses | undefined,
  environment: Environment,
  confirm: Confirmations = {},
): Applicability {
  const clauses = PARTS.flatMap((part) =>
    (preconditions?.[part] ?? []).map((condition): ClauseResult => {
      const { truth, actual = null } = judge(parseCondition(condition), environment, confirm);
      const reason = reasonFor(part, truth);
      return { part, condition, truth, actual, ...(reason && { reason }) };
    }),
  );
  const blocking = clauses
    .filter((clause): clause is BlockingClause => clause.reason !== undefined)
    .sort((a, b) => Number(a.reason === "unknown") - Number(b.reason === "unknown"));
  return { applies: blocking.length === 0, clauses, blocking };
}

/** The keys that checking and ranking will look up, so that only those need be detected. */
export function keysOf(preconditions: Clauses | undefined): string[] {
  const conditions = PARTS.flatMap((part) => preconditions?.[part] ?? []).map(parseCondition);
  const checked = conditions.flatMap((condition) => (condition.kind === "prose" ? [] : [condition.key]));
  const typical = preconditions?.typical_env;
  return [...new Set([...checked, ...(typeof typical === "object" ? Object.keys(typical) : [])])];
}

/** Why a clause of this truth blocks its lesson, if it does. */
export function reasonFor(part: Part, truth: Truth): ClauseResult["reason"] {
  if (truth === "unknown") return "unknown";
  if (part === "must") return truth === "false" ? "unmet" : undefined;
  return truth === "true" ? "excluded" : undefined;
}

/** The form in which two sentences are the same condition. */
export function comparableProse(text: string): string {
  return text.trim().replace(/\s+/g, " ").replace(/\.$/, "").toLowerCase();
}

/** Of two answers to one sentence, the first counts. */
const answersIn = onceEach((confirm: Confirmations) => {
  const answers = Object.entries(confirm).map(([text, answer]) => [comparableProse(text), answer] as const);
  return new Map(answers.reverse());
});

function judge(
  condition: Condition,
  environment: Environment,
  confirm: Confirmations,
): { truth: Truth; actual: Fact } {
  if (condition.kind === "prose") {
    const answer = answersIn(confirm).get(comparableProse(condition.text));
    return { truth: answer === undefined ? "unknown" : truthOf(answer), actual: answer };
  }
  const actual = factOf(environment, condition.key);
  if (condition.key !== "project" || !actual) return { truth: evaluate(condition, actual), actual };
  const names = [...valuesOf(actual), ...valuesOf(environment[PROJECT_ALIASES] ?? null)];
  return { truth: evaluate(condition, names), actual };
}

type Explicable = Pick<ClauseResult, "part" | "condition" | "actual"> & { reason?: string | undefined };

/** Why a clause holds or blocks, and what to supply when it is unknown: "needs os = linux, but os is macos". */
export function explainClause({ part, condition, actual, reason }: Explicable): string {
  const parsed = parseCondition(condition);
  const stated = parsed.kind === "prose" ? `"${condition}"` : condition;
  const holds = reason === undefined;
  const demand = part === "must" ? `needs ${stated}` : `is ${holds ? "not " : ""}ruled out by ${stated}`;
  if (parsed.kind === "prose") {
    if (reason === "unknown") return `${demand}, which code can't check: answer it through confirm`;
    return `${demand}, which the caller ${actual ? "confirmed" : "denied"}`;
  }
  const { key } = parsed;
  if (reason === "unknown") {
    const state = actual === null ? "is unknown" : `is ${describeFact(actual)}, which doesn't settle it`;
    return `${demand}, and ${key} ${state}: supply it in environment`;
  }
  const link = { must: holds ? "and" : "but", must_not: holds ? "since" : "and" }[part];
  return `${demand}, ${link} ${key} is ${describeFact(actual)}`;
}

export function describeFact(fact: Fact): string {
  if (fact === undefined) return "unknown";
  return valuesOf(fact).join(", ") || "absent";
}

import { isDeepStrictEqual } from "node:util";
import { HardwonError } from "../../../core/errors.ts";
import type { Memory } from "../../../core/records/memory.ts";
import { currentText } from "../../../memory/index.ts";
import type { Operations } from "../../../sdk/bind-operations.ts";
import { isMem0Memory, type Mem0Memory, toMem0 } from "./mem0-memory.ts";
import { unsupported } from "./read-request.ts";

const PAGE = 1000;
const DEEPEST = 100_000;

/** Every memory that is selected, the last written first. */
export async function* listSelected(
  memory: Operations,
  { owner, keeps }: Selection,
  latestOnly = false,
): AsyncGenerator<Mem0Memory> {
  let cursor: string | undefined;
  do {
    const page = await memory.memoryList({ ...owner, cursor, limit: PAGE, kinds: ["episode", "fact"] });
    const listed = await asMem0(memory, page.memories, latestOnly);
    yield* keeps ? listed.filter(keeps) : listed;
    cursor = page.next_cursor ?? undefined;
  } while (cursor !== undefined);
}

interface Search {
  query: string;
  limit: number;
  threshold: number;
  latestOnly: boolean;
}

/** Looks deeper until the filters have let enough through, or nothing more matches. */
export async function searchSelected(
  memory: Operations,
  { owner, keeps }: Selection,
  search: Search,
): Promise<Mem0Memory[]> {
  const { query, limit, threshold, latestOnly } = search;
  for (let depth = limit; ; depth = Math.min(depth * 10, DEEPEST)) {
    const results = (await memory.recall({ ...owner, query, limit: depth })).results.filter(
      ({ score }) => score >= threshold,
    );
    const found = (await asMem0(memory, results, latestOnly)).filter((each) => keeps?.(each) ?? true);
    if (found.length >= limit || results.length < depth || depth === DEEPEST) return found.slice(0, limit);
  }
}

/** An update doesn't change when a memory was created, so a later version takes that from the first. */
async function asMem0(memory: Operations, found: Memory[], latestOnly: boolean): Promise<Mem0Memory[]> {
  const shown: Mem0Memory[] = [];
  for (const each of found.filter((one) => isMem0Memory(one) && !(latestOnly && one.outdated))) {
    const view = toMem0(latestOnly ? { ...each, text: currentText(each) } : each);
    const [first = each] = view.id === each.id ? [] : (await memory.memoryVersions({ id: each.id })).versions;
    shown.push({ ...view, created_at: first.observation_date });
  }
  return shown;
}

type Test<T> = (subject: T) => boolean;

interface Selection {
  /** The part that the store can look up. */
  owner: { user_id?: string; agent_id?: string; project?: string; session_id?: string };
  /** The rest. Undefined when the owner says it all. */
  keeps: Test<Mem0Memory> | undefined;
}

const OWNERS = new Map(
  Object.entries({
    user_id: "user_id",
    agent_id: "agent_id",
    app_id: "project",
    run_id: "session_id",
  } as const),
);
const TIMES = new Map(
  Object.entries({ created_at: "created_at", updated_at: "updated_at", timestamp: "created_at" } as const),
);

/** Reads mem0's filter language. What it can't honour is refused, since ignoring a filter would return too much. */
export function readFilters(filters: unknown): Selection {
  const owner: Selection["owner"] = {};
  const tests: Test<Mem0Memory>[] = [];
  for (const [name, value] of conjuncts(filters)) {
    const field = OWNERS.get(name);
    const isPlain = (typeof value === "string" && value !== "*") || typeof value === "number";
    if (field && isPlain && owner[field] === undefined) owner[field] = `${value}`;
    else tests.push(clause(name, value));
  }
  return { owner, keeps: tests.length === 0 ? undefined : all(tests) };
}

/** The clauses that must all hold, through any nesting of AND. The JavaScript client leaves `userId` as it is. */
function conjuncts(filters: unknown): [string, unknown][] {
  if (Array.isArray(filters)) return filters.flatMap(conjuncts);
  if (!isObject(filters))
    throw new HardwonError(
      "invalid_input",
      "filters: expected an object.",
      'For example: { "user_id": "u1" }.',
    );
  return Object.entries(filters).flatMap(([name, value]): [string, unknown][] =>
    name === "AND"
      ? conjuncts(value)
      : [[name.replace(/(?<=[a-z])[A-Z]/g, (capital) => `_${capital.toLowerCase()}`), value]],
  );
}

function clause(name: string, value: unknown): Test<Mem0Memory> {
  if (name === "OR" || name === "NOT") {
    const branches = [value]
      .flat()
      .map((branch) => all(conjuncts(branch).map(([inner, operand]) => clause(inner, operand))));
    return (memory) => branches.some((holds) => holds(memory)) === (name === "OR");
  }
  if (name === "metadata" && isObject(value)) {
    return all(
      Object.entries(value).map(([key, wanted]) => on((memory) => memory.metadata[key], comparison(wanted))),
    );
  }
  const time = TIMES.get(name);
  if (time)
    return on(
      (memory) => Date.parse(memory[time]),
      comparison(value, (operand) => readTime(name, operand)),
    );
  if (OWNERS.has(name)) return on((memory) => memory[name as keyof Mem0Memory], comparison(value));
  if (name === "memory_ids") return on((memory) => memory.id, comparison(value));
  if (name === "keywords")
    return on((memory) => memory.memory, comparison(isObject(value) ? value : { icontains: value }));
  throw unsupported(
    `a filter on ${name}`,
    "Filter on the entity ids, the times, metadata, keywords or memory_ids.",
  );
}

const OPERATORS = new Map<string, (actual: unknown, operand: unknown) => boolean>([
  ["eq", isDeepStrictEqual],
  ["ne", (actual, operand) => !isDeepStrictEqual(actual, operand)],
  ["in", (actual, operand) => [operand].flat().includes(actual)],
  ["nin", (actual, operand) => ![operand].flat().includes(actual)],
  ["gt", (actual, operand) => (actual as number) > (operand as number)],
  ["gte", (actual, operand) => (actual as number) >= (operand as number)],
  ["lt", (actual, operand) => (actual as number) < (operand as number)],
  ["lte", (actual, operand) => (actual as number) <= (operand as number)],
  [
    "contains",
    (actual, operand) =>
      Array.isArray(actual) ? actual.includes(operand) : `${actual ?? ""}`.includes(`${operand}`),
  ],
  ["icontains", (actual, operand) => `${actual ?? ""}`.toLowerCase().includes(`${operand}`.toLowerCase())],
]);

function comparison(
  wanted: unknown,
  read: (operand: unknown) => unknown = (operand) => operand,
): Test<unknown> {
  if (wanted === "*") return (actual) => actual !== null && actual !== undefined;
  const operators = isObject(wanted) ? wanted : { [Array.isArray(wanted) ? "in" : "eq"]: wanted };
  return all(
    Object.entries(operators).map(([name, given]) => {
      const compare = OPERATORS.get(name);
      if (!compare)
        throw unsupported(
          `the filter operator ${name}`,
          `The operators are: ${[...OPERATORS.keys()].join(", ")}.`,
        );
      const operand = Array.isArray(given) ? given.map(read) : read(given);
      return (actual) => compare(actual, operand);
    }),
  );
}

/** Seconds since 1970 or ISO 8601, which is UTC unless it says otherwise. */
function readTime(field: string, given: unknown): number {
  if (typeof given === "number") return given * 1000;
  const text = `${given}`.replace(" ", "T");
  const time = /^\d{4}-\d\d-\d\d/.test(text)
    ? Date.parse(/T[\d:.]+$/.test(text) ? `${text}Z` : text)
    : Number.NaN;
  if (!Number.isNaN(time)) return time;
  throw new HardwonError(
    "invalid_input",
    `filters.${field}: "${given}" is not an ISO 8601 time.`,
    "Write it as 2025-04-03.",
  );
}

function on(pick: (memory: Mem0Memory) => unknown, holds: Test<unknown>): Test<Mem0Memory> {
  return (memory) => holds(pick(memory));
}

function all<T>(tests: readonly Test<T>[]): Test<T> {
  return (subject) => tests.every((holds) => holds(subject));
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

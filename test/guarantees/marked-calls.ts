import fc from "fast-check";
import { z } from "zod";
import { describeError } from "../../src/core/errors.ts";
import type { Operation } from "../../src/operations/operation.ts";
import type { Operations } from "../../src/sdk/bind-operations.ts";

export type Fields = Record<string, unknown>;

/** A seeded source of choices, so that a failure can be replayed from its seed. */
export class Dice {
  private readonly rolls: number[];
  private next = 0;

  constructor(seed: number) {
    this.rolls = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 10_007 });
  }

  pick<T>(choices: readonly T[]): T {
    return choices[(this.rolls[this.next++ % this.rolls.length] as number) % choices.length] as T;
  }

  /** A word that stands in no other text, and that stemming and masking leave whole. */
  marker(): string {
    return `zq${Array.from({ length: 8 }, () => this.pick([..."bcfhjkmpvwxz"])).join("")}`;
  }
}

/** What a generator can't know: fields that must parse as more than text. */
const WELL_FORMED = (marker: string): Fields => ({
  preconditions: { must: ["renderer = dom"], must_not: [], typical_env: { renderer: "dom", desk: marker } },
  environment: { renderer: "dom", desk: marker },
  files: [`src/${marker}.ts`, "src/cart.ts"],
  file: "src/cart.ts",
  entity: "API",
  commit: "abc1234",
  query: `API port, card, invoice: where do I live? Unable to locate element ${marker}`,
  dry_run: false,
});

/** Left out unless `pointers` give them: any made-up value would only be refused, or find nothing. */
const NAMES =
  /^(id|.*_id|project|cwd|paths|outcomes|identity|receipt|evidence|reverts|version|content_hash|cursor|before|offset|as_of|known_at|observation_date|timestamp|at|started_at|idempotency_key|listener|max_tokens|limit)$/;

const SCHEMAS = new Map<Operation, unknown>();

/** An input drawn from the operation's contract, with its field's marker in every text, and the `pointers` that it takes. */
export function markedInput(
  operation: Operation,
  dice: Dice,
  markerOf: (field: string) => string,
  pointers: Fields,
): Fields {
  function draw(schema, name: string, marker: string) {
    const choices = schema.anyOf ?? schema.oneOf;
    if (choices) return draw(dice.pick(choices), name, marker);
    if (schema.enum || "const" in schema) return dice.pick(schema.enum ?? [schema.const]);
    if (/^(at|started_at|timestamp)$/.test(name)) return new Date().toISOString();
    switch (schema.type) {
      case "object":
        return schema.properties ? fieldsOf(schema, () => marker) : { note: marker };
      case "array":
        return [draw(schema.items ?? {}, name, marker)];
      case "integer":
      case "number":
        return 1;
      case "boolean":
        return dice.pick([true, false]);
      default:
        if (schema.pattern?.includes("{32}")) return "a".repeat(32);
        return NAMES.test(name) ? `${marker}-${dice.pick([1, 2])}` : `Always use ${marker} for the API port`;
    }
  }

  function fieldsOf({ properties, required = [] }, markerOf: (field: string) => string): Fields {
    const isWanted = (name: string) =>
      required.includes(name) || (!NAMES.test(name) && dice.pick([true, true, false]));
    const drawn = (name: string, marker: string) =>
      WELL_FORMED(marker)[name] ?? draw(properties[name], name, marker);
    const names = Object.keys(properties).filter(isWanted);
    return Object.fromEntries(names.map((name) => [name, drawn(name, markerOf(name))]));
  }

  if (!SCHEMAS.has(operation))
    SCHEMAS.set(operation, z.toJSONSchema(operation.input, { io: "input", unrepresentable: "any" }));
  const schema = SCHEMAS.get(operation);
  const fits = ([name, value]: [string, unknown]) =>
    value !== undefined && operation.input.shape[name]?.safeParse(value).success;
  return Object.fromEntries(
    Object.entries({ ...fieldsOf(schema as never, markerOf), ...pointers }).filter(fits),
  );
}

/** All that a caller gets back, as text: a refusal can leak as well as a result. A crash fails the test. */
export async function answerTo(
  memory: Pick<Operations, "call">,
  name: string,
  input: Fields,
): Promise<{ code: string; text: string }> {
  try {
    return { code: "ok", text: JSON.stringify(await memory.call(name as never, input as never)) };
  } catch (error) {
    const report = describeError(error);
    if (report.code === "internal") throw new Error(`${name} ${JSON.stringify(input)}`, { cause: error });
    return { code: report.code, text: JSON.stringify(report) };
  }
}

/** Each of `markers` that `text` holds, with what surrounds it. */
export function sightings(text: string, markers: readonly string[]): string[] {
  return markers.flatMap((marker) => {
    const at = text.toLowerCase().indexOf(marker);
    return at === -1 ? [] : [text.slice(Math.max(0, at - 160), at + 60)];
  });
}

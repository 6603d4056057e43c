import { z } from "zod";
import { cleanText } from "../../core/clean-text.ts";
import type { Context } from "../../core/context.ts";
import { type StatedFact, statedFactSchema } from "../../core/records/fact.ts";
import { count } from "../../core/wording.ts";
import { askModel, requireModel } from "../model/ask-model.ts";
import { MOST_CHARACTERS, type Passage, systemPrompt, userPrompt, withKnown } from "./extraction-prompt.ts";
import { type ScreenedFact, screenFact } from "./screen-fact.ts";

const OUTPUT_TOKENS = 2048;
const MOST_OUTPUT_TOKENS = 8192;

/**
 * Asks the model once for the facts in `passages`, and screens each. Nothing but the spend is written.
 * `known` is what their user said at other times. Every earlier attempt doubles the room for the reply, in case that is what it lacked.
 */
export async function extractFacts<Source extends Passage>(
  context: Context,
  passages: readonly Source[],
  earlierAttempts = 0,
  known?: readonly { text: string }[],
): Promise<ScreenedFact<Source>[]> {
  const { prompt, shortened } = userPrompt(passages);
  const max_output_tokens = Math.min(OUTPUT_TOKENS * 2 ** earlierAttempts, MOST_OUTPUT_TOKENS);
  const plain = { system: systemPrompt(requireModel(context)), prompt };
  const request = known ? withKnown(plain, known) : plain;
  const items = await askModel(context, { ...request, max_output_tokens }, extractedItemsSchema);

  if (shortened) {
    context.warn({
      code: "extraction_shortened",
      message: `The model saw only ${count(MOST_CHARACTERS, "character")} of this write. All of it is stored and searchable.`,
    });
  }
  if (items.includes("edit")) {
    context.warn({
      code: "model_edit_ignored",
      message: "The model asked to change or delete a memory, which was ignored: an extraction can only add.",
    });
  }
  if (items.includes("malformed")) {
    context.warn({
      code: "fact_malformed",
      message: "Part of the model's answer lacked an entity, a predicate or a value, and was left out.",
    });
  }
  return items
    .filter((item) => typeof item !== "string")
    .map(({ replaces, ...fact }) => ({ ...screenFact(fact, passages), replaces }));
}

/** One entry of a model's answer: a fact, an attempt to change a memory, or neither. */
type Item = (StatedFact & { replaces?: number[] }) | "edit" | "malformed";

const LISTS = ["facts", "memory", "memories", "results", "items", "triples"];
const EDIT = /^(?:delete|remove|forget|erase|retract|update|none|noop)$/i;
const NO_QUALIFIER = /^(?:|none|null|n\/a|\.{3})$/i;

/** Models vary the wrapper and the names of the fields, so all the usual ones are read. */
const extractedItemsSchema = z
  .unknown()
  .transform((answer) => entriesOf(answer).map(itemOf))
  .refine((items) => items.length === 0 || items.some((item) => item !== "malformed"));

function entriesOf(answer: unknown): unknown[] {
  if (Array.isArray(answer)) return answer;
  return LISTS.map((name) => Object(answer)[name]).find(Array.isArray) ?? [answer];
}

function itemOf(entry: unknown): Item {
  if (Array.isArray(entry)) return factOf({ entity: entry[0], predicate: entry[1], value: entry[2] });
  const fields: Record<string, unknown> = typeof entry === "string" ? { text: entry } : Object(entry);
  const action = fields.event ?? fields.action ?? fields.operation ?? fields.op;
  if (EDIT.test(String(action)) || "delete" in fields) return "edit";

  const sentence = fields.text ?? fields.fact ?? fields.memory;
  const entity = fields.entity ?? fields.subject;
  if (entity === undefined && typeof sentence === "string") {
    const fact = factOf({ entity: "user", predicate: "said", value: sentence, quote: fields.quote });
    return fact === "malformed" ? fact : { ...fact, holds: "many" };
  }
  const fact = factOf({
    entity,
    predicate: fields.predicate ?? fields.relation ?? fields.attribute,
    value: fields.value ?? fields.object,
    qualifier: NO_QUALIFIER.test(String(fields.qualifier ?? "")) ? undefined : fields.qualifier,
    negated: String(fields.negated) === "true" || undefined,
    quote: fields.quote ?? fields.evidence,
  });
  const replaces = String(fields.replaces ?? "").match(/\d+/g) ?? [];
  return fact === "malformed" ? fact : { ...fact, replaces: [...new Set(replaces.map(Number))] };
}

function factOf({ quote, ...fields }: Record<string, unknown>): StatedFact | "malformed" {
  const cleaned = Object.entries(fields).map(([name, given]) => {
    const value =
      Array.isArray(given) && given.every((part) => typeof part !== "object") ? given.join(", ") : given;
    return [name, typeof value === "string" ? cleanText(value) : value];
  });
  const { data } = statedFactSchema.safeParse(Object.fromEntries(cleaned));
  if (!data) return "malformed";
  return typeof quote === "string" && quote.trim() !== "" ? { ...data, quote: cleanText(quote) } : data;
}

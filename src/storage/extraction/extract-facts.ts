import type { Context } from "../../core/context.ts";
import { count } from "../../core/wording.ts";
import { askModel, requireModel } from "../ask-model.ts";
import { extractedItemsSchema } from "./extracted-items.ts";
import { MOST_CHARACTERS, type Passage, systemPrompt, userPrompt } from "./extraction-prompt.ts";
import { type ScreenedFact, screenFact } from "./screen-fact.ts";

const OUTPUT_TOKENS = 2048;
const MOST_OUTPUT_TOKENS = 8192;

/**
 * Asks the model once for the facts in `passages`, and screens each. Nothing but the spend is written.
 * Every earlier attempt doubles the room for the reply, in case that is what it lacked.
 */
export async function extractFacts<Source extends Passage>(
  context: Context,
  passages: readonly Source[],
  earlierAttempts = 0,
): Promise<ScreenedFact<Source>[]> {
  const { prompt, shortened } = userPrompt(passages);
  const max_output_tokens = Math.min(OUTPUT_TOKENS * 2 ** earlierAttempts, MOST_OUTPUT_TOKENS);
  const system = systemPrompt(requireModel(context));
  const items = await askModel(context, { system, prompt, max_output_tokens }, extractedItemsSchema);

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
  return items.flatMap((item) => (typeof item === "string" ? [] : screenFact(item, passages)));
}

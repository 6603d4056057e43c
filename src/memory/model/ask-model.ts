import type { z } from "zod";
import type { Context } from "../../core/context.ts";
import { HardwonError, messageOf } from "../../core/errors.ts";
import { type Model, ModelError, type ModelReply, type ModelRequest } from "../../core/ports/model.ts";
import { readReply } from "./read-reply.ts";
import { reserveTokens } from "./reserve-tokens.ts";

const USUAL_OUTPUT_TOKENS = 2048;

/**
 * Asks the configured model once, within the day's token cap, and returns the JSON in its reply that fits
 * `schema`. Throws a `ModelError` (`model_failed`) otherwise. Never call it inside a transaction.
 */
export async function askModel<Schema extends z.ZodType>(
  context: Context,
  request: ModelRequest,
  schema: Schema,
): Promise<z.output<Schema>> {
  const model = requireModel(context);
  const wanted = model.max_output_tokens ?? request.max_output_tokens ?? USUAL_OUTPUT_TOKENS;
  const reservation = await reserveTokens(context, model, { ...request, max_output_tokens: wanted });
  let reply: ModelReply;
  try {
    reply = await model.complete({ ...request, max_output_tokens: reservation.output_tokens });
  } catch (cause) {
    const error =
      cause instanceof ModelError
        ? cause
        : new ModelError("refused", `${model.name} failed: ${messageOf(cause)}`, "Try again later.", {
            cause,
          });
    // A server that never answered may have done all of the work, so that reservation stands.
    if (error.failure !== "timed_out") await reservation.release();
    throw error;
  }
  await reservation.settle(reply);
  return readReply(reply, schema);
}

export function requireModel({ model }: Context): Model {
  if (model) return model;
  throw new HardwonError(
    "unavailable",
    "No model is configured.",
    'Set "model" in the settings or in open(), as { "base_url": "…", "name": "…" }.',
  );
}

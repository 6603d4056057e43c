import type { z } from "zod";
import { type Context, inTransaction } from "../../core/context.ts";
import { HardwonError, messageOf } from "../../core/errors.ts";
import { type Model, ModelError, type ModelReply, type ModelRequest } from "../../core/ports/model.ts";
import { count } from "../../core/wording.ts";
import { estimateTokens } from "../../text/index.ts";
import { readReply } from "./read-reply.ts";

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
  refuseCutPrompt(model, request, reply);
  return readReply(reply, schema);
}

/** A tokenizer makes at least one token of each: two CJK characters, a word with any sign before it, three digits, or signs. */
const PIECE = /[\u2e80-\ud7ff]{1,2}|[\p{P}\p{S}]?[^\s\d\p{P}\p{S}\u2e80-\ud7ff]+|\d{1,3}|[\p{P}\p{S}]+/gu;
const LEAST_SHARE_READ = 0.9;
/** No server keeps less of a prompt than this, so a lower count is a placeholder. */
const SMALLEST_CONTEXT = 1000;

/** Ollama and others drop what doesn't fit their context, the instructions first. Only their count shows it. */
function refuseCutPrompt({ name }: Model, request: ModelRequest, { input_tokens = 0 }: ModelReply): void {
  if (input_tokens <= SMALLEST_CONTEXT) return;
  const sent = `${request.system}\n${request.prompt}`;
  const fewest = Math.min(sent.match(PIECE)?.length ?? 0, estimateTokens(sent));
  if (input_tokens >= fewest * LEAST_SHARE_READ) return;
  throw new ModelError(
    "prompt_cut",
    `${name} read only ${count(input_tokens, "token")} of about ${count(estimateTokens(sent), "token")}: its server's context is too small, and cut the prompt.`,
    "Raise the server's context length: OLLAMA_CONTEXT_LENGTH in Ollama, --ctx-size in llama.cpp.",
  );
}

export function requireModel({ model }: Context): Model {
  if (model) return model;
  throw new HardwonError(
    "unavailable",
    "No model is configured.",
    'Set "model" in the settings or in open(), as { "base_url": "…", "name": "…" }.',
  );
}

/** With less room than this for its reply, a call would only be cut off. */
const LEAST_OUTPUT_TOKENS = 256;

interface Reservation {
  /** The most that the reply may take. */
  output_tokens: number;
  /** Replaces the reservation with what the call really cost. */
  settle(reply: ModelReply): Promise<void>;
  /** Gives it all back, for a call that cost nothing. */
  release(): Promise<void>;
}

/** The day, in UTC, that spend is counted against. */
export function spendingDay(context: Context): string {
  return context.now().toISOString().slice(0, 10);
}

/**
 * Books a call's greatest cost in the store before it is made, so that processes calling at the same time
 * can't pass the cap between them. Throws a `capped` ModelError when the day has no room for it.
 */
async function reserveTokens(
  context: Context,
  { daily_token_cap: cap = Number.POSITIVE_INFINITY }: Model,
  request: ModelRequest & { max_output_tokens: number },
): Promise<Reservation> {
  const day = spendingDay(context);
  const input = tokensIn(request.system) + tokensIn(request.prompt);
  const output = await inTransaction(context, async ({ store }) => {
    await store.lock("model_spend");
    const { tokens } = await store.extractions.spend(day);
    const room = Math.min(request.max_output_tokens, cap - tokens - input);
    if (room < Math.min(request.max_output_tokens, LEAST_OUTPUT_TOKENS)) {
      throw new ModelError(
        "capped",
        `The daily cap of ${count(cap, "token")} leaves no room for this call.`,
        "Wait for the next day in UTC, or raise the model's daily_token_cap.",
      );
    }
    await store.extractions.addSpend(day, { tokens: input + room, calls: 1 });
    return room;
  });

  const correctTo = (tokens: number): Promise<void> =>
    context.store.extractions.addSpend(day, { tokens: tokens - input - output, calls: 0 });
  return {
    output_tokens: output,
    settle: (reply) => correctTo(Math.ceil(reply.tokens) || input + tokensIn(reply.text)),
    release: () => correctTo(0),
  };
}

/** On the high side for prose and about right for code and CJK, as a reservation should be. */
function tokensIn(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / 3);
}

import type { Context } from "../../core/context.ts";
import { type Model, ModelError, type ModelFailure } from "../../core/ports/model.ts";
import { extractFacts } from "../extraction/extract-facts.ts";
import { requireModel } from "./ask-model.ts";

export interface ModelProbe {
  ok: boolean;
  message: string;
  /** The model's setting to change, where one can be named. */
  setting?: string;
  hint?: string;
}

const SAMPLE = { text: "The billing service listens on port 8443.", role: "user", speaker: null };

/** Failures that point at their setting by themselves, so that nothing more need be tried. */
const SETTING_AT_FAULT: Partial<Record<ModelFailure, string>> = {
  capped: "daily_token_cap",
  timed_out: "timeout_ms",
  unreachable: "base_url",
  unauthorised: "api_key",
  unknown_model: "name",
  cut_off: "max_output_tokens",
};

/**
 * Runs one real extraction, and stores nothing but its spend. If that fails for no plain reason, it changes
 * one setting at a time until one works, and names it.
 */
export async function probeModel(context: Context): Promise<ModelProbe> {
  const model = requireModel(context);
  const error = await failureOf(context, model);
  if (!error) return { ok: true, message: `${model.name} extracted a fact from a sample text.` };

  const { failure, message, hint } = error;
  const setting = SETTING_AT_FAULT[failure];
  if (setting || failure === "busy") return { ok: false, message, setting, hint };
  for (const variant of model.variants?.() ?? []) {
    if (await failureOf(context, variant.model)) continue;
    return { ok: false, message, setting: variant.setting, hint: `${variant.change} With that, it works.` };
  }
  if (failure === "thinking_only") return { ok: false, message, setting: "max_output_tokens", hint };
  return {
    ok: false,
    message,
    hint: "No single change of a setting helped. Check base_url, or try a larger model.",
  };
}

async function failureOf(context: Context, model: Model): Promise<ModelError | undefined> {
  try {
    const facts = await extractFacts({ ...context, model }, [SAMPLE]);
    if (facts.some(({ objection }) => !objection)) return undefined;
    return new ModelError(
      "unreadable",
      "The model found no fact in a text that states one.",
      "Try a larger model.",
    );
  } catch (error) {
    if (error instanceof ModelError) return error;
    throw error;
  }
}

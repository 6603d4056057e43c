import type { LanguageModel } from "ai";
import { MINUTE } from "../../core/clock.ts";
import type { Model, ModelReply, ModelRequest } from "../../core/ports/model.ts";
import type { ModelLimits } from "../../core/settings.ts";
import { withRetries } from "./with-retries.ts";

export type SdkModel = Exclude<LanguageModel, string>;

type Generated = Awaited<ReturnType<SdkModel["doGenerate"]>>;

/**
 * The model port over an AI SDK model. It calls the provider interface itself, because `generateText`
 * prints its warnings to the console, where they would break an MCP stream.
 */
export function sdkModel(name: string, load: () => Promise<SdkModel>, limits: ModelLimits): Model {
  const { timeout_ms = MINUTE, max_retries = 2, json_mode, ...rest } = limits;
  return {
    ...rest,
    name,
    timeout_ms,
    async complete(request: ModelRequest): Promise<ModelReply> {
      const model = await load();
      const patience = {
        name,
        max_retries,
        timeout_ms: limits.timeout_ms ?? request.timeout_ms ?? timeout_ms,
      };
      const generated = await withRetries(patience, async (abortSignal) =>
        model.doGenerate({
          prompt: [
            { role: "system", content: request.system },
            { role: "user", content: [{ type: "text", text: request.prompt }] },
          ],
          maxOutputTokens: request.max_output_tokens,
          responseFormat: json_mode ? { type: "json" } : undefined,
          abortSignal,
        }),
      );
      return replyOf(generated);
    },
    variants: () => [
      {
        setting: "json_mode",
        change: `Set json_mode to ${!json_mode}.`,
        model: sdkModel(name, load, { ...limits, json_mode: !json_mode }),
      },
    ],
  };
}

/** Versions 2 and 3 of the provider interface differ in how they count tokens and name the reason to stop. */
function replyOf({ content, usage, finishReason }: Generated): ModelReply {
  const total = (tokens: number | { total: number | undefined } | undefined): number =>
    (typeof tokens === "object" ? tokens?.total : tokens) ?? 0;
  const text = content.map((part) => (part.type === "text" ? part.text : "")).join("");
  // Some servers split thinking off. The empty block tells "only thought" from "said nothing".
  const onlyThought = text.trim() === "" && content.some(({ type }) => type === "reasoning");
  return {
    text: onlyThought ? "<think></think>" : text,
    tokens: total(usage?.inputTokens) + total(usage?.outputTokens),
    input_tokens: total(usage?.inputTokens),
    cut_off: (typeof finishReason === "object" ? finishReason.unified : finishReason) === "length",
  };
}

import { type Model, ModelError, type ModelVariant } from "../../core/ports/model.ts";
import { type ModelEndpoint, modelLimitsSchema } from "../../core/settings.ts";
import { reachEndpoint } from "./reach-endpoint.ts";
import { type SdkModel, sdkModel } from "./sdk-model.ts";

const HOSTED = {
  openai: { url: "https://api.openai.com/v1", variable: "OPENAI_API_KEY" },
  anthropic: { url: "https://api.anthropic.com/v1", variable: "ANTHROPIC_API_KEY" },
};

/** What servers want in order to answer: three ways to turn thinking off, and no temperature. */
const USUAL_CURES: Record<string, unknown> = {
  reasoning_effort: "none",
  chat_template_kwargs: { enable_thinking: false },
  think: false,
  temperature: null,
};

/** A model behind an OpenAI-compatible or Anthropic endpoint. Its provider is imported on the first call. */
export function endpointModel(endpoint: ModelEndpoint): Model {
  const model = sdkModel(endpoint.name, () => connect(endpoint), modelLimitsSchema.parse(endpoint));
  return { ...model, variants: () => [...(model.variants?.() ?? []), ...bodyVariants(endpoint)] };
}

async function connect(endpoint: ModelEndpoint): Promise<SdkModel> {
  const provider = providerOf(endpoint);
  const hosted = provider === "openai-compatible" ? undefined : HOSTED[provider];
  // A vendor's key in the environment is only ever sent to that vendor.
  const api_key_env = endpoint.api_key_env ?? (endpoint.base_url ? undefined : hosted?.variable);
  const { apiKey, fetch: send } = reachEndpoint(
    { ...endpoint, api_key_env },
    (variable) =>
      new ModelError("unauthorised", `${variable} is not set.`, "Set it, or give the model an api_key."),
  );
  const options = {
    baseURL: endpoint.base_url ?? hosted?.url ?? "",
    headers: endpoint.headers,
    fetch: sendingWith((body) => ({ ...suited(body, provider), ...endpoint.extra_body }), send),
  };
  if (provider === "anthropic") {
    const { createAnthropic } = await import("@ai-sdk/anthropic");
    return createAnthropic({ ...options, apiKey: apiKey ?? "" })(endpoint.name);
  }
  const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
  return createOpenAICompatible({ ...options, apiKey, name: "hardwon" })(endpoint.name);
}

function providerOf({ provider, base_url = "" }: ModelEndpoint): NonNullable<ModelEndpoint["provider"]> {
  const isAt = ({ url }: { url: string }): boolean => new URL(url).host === new URL(base_url).host;
  return (
    provider ?? (isAt(HOSTED.anthropic) ? "anthropic" : isAt(HOSTED.openai) ? "openai" : "openai-compatible")
  );
}

type Body = Record<string, unknown>;

/** Small local models need a temperature of 0. The vendors' reasoning models refuse one, and OpenAI's refuse max_tokens. */
function suited(body: Body, provider: ModelEndpoint["provider"]): Body {
  if (provider === "openai") return { ...body, max_tokens: null, max_completion_tokens: body.max_tokens };
  return provider === "anthropic" ? body : { ...body, temperature: 0 };
}

function sendingWith(edit: (body: Body) => Body, send: typeof fetch): typeof fetch {
  return (url, request) => {
    const fields = Object.entries(edit(JSON.parse(String(request?.body)))).filter(
      ([, value]) => value !== null,
    );
    return send(url, { ...request, body: JSON.stringify(Object.fromEntries(fields)) });
  };
}

function bodyVariants(endpoint: ModelEndpoint): ModelVariant[] {
  const body = endpoint.extra_body ?? {};
  const variant = (key: string, value: unknown): ModelVariant => {
    const { [key]: _, ...others } = body;
    return {
      setting: `extra_body.${key}`,
      change:
        value === undefined
          ? `Remove extra_body.${key}.`
          : `Set extra_body.${key} to ${JSON.stringify(value)}.`,
      model: endpointModel({
        ...endpoint,
        extra_body: value === undefined ? others : { ...others, [key]: value },
      }),
    };
  };
  return [
    ...Object.keys(body).map((key) => variant(key, undefined)),
    ...Object.entries(USUAL_CURES).flatMap(([key, value]) => (key in body ? [] : variant(key, value))),
  ];
}

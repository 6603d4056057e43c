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
  const provider = providerOf(endpoint);
  const dialect = {
    limit: provider === "openai" ? "max_completion_tokens" : "max_tokens",
    // Small local models need a temperature of 0. The vendors' reasoning models refuse one.
    temperature: provider === "openai-compatible" ? 0 : null,
  };
  const model = sdkModel(endpoint.name, () => connect(endpoint, dialect), modelLimitsSchema.parse(endpoint));
  return { ...model, variants: () => [...(model.variants?.() ?? []), ...bodyVariants(endpoint)] };
}

async function connect(endpoint: ModelEndpoint, dialect: Dialect): Promise<SdkModel> {
  const provider = providerOf(endpoint);
  const hosted = provider === "openai-compatible" ? undefined : HOSTED[provider];
  // A vendor's key in the environment is only ever sent to that vendor.
  const api_key_env = endpoint.api_key_env ?? (endpoint.base_url ? undefined : hosted?.variable);
  const { apiKey, ...access } = reachEndpoint(
    { ...endpoint, base_url: endpoint.base_url ?? hosted?.url ?? "", api_key_env },
    (variable) =>
      new ModelError("unauthorised", `${variable} is not set.`, "Set it, or give the model an api_key."),
  );
  const options = { ...access, fetch: speaking(dialect, endpoint, access.fetch) };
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

/** The two fields that servers of one protocol disagree about. Behind a gateway, a model's name doesn't tell. */
interface Dialect {
  /** The name of the limit on a reply's tokens. */
  limit: string;
  temperature: number | null;
}

const MOST_CORRECTIONS = 2;

/** Sends each request in `dialect`. If the server refuses one of its fields, `dialect` becomes what it accepts. */
function speaking(dialect: Dialect, endpoint: ModelEndpoint, send: typeof fetch): typeof fetch {
  // Anthropic's protocol has one dialect. Trying another would hide the cause behind "max_tokens: Field required".
  const mostCorrections = providerOf(endpoint) === "anthropic" ? 0 : MOST_CORRECTIONS;
  return async (url, request) => {
    const { max_tokens, ...body } = JSON.parse(String(request?.body));
    for (let tried = { ...dialect }, corrections = 0; ; corrections++) {
      const { limit, temperature } = tried;
      const fields = Object.entries({ ...body, [limit]: max_tokens, temperature, ...endpoint.extra_body });
      const sent = Object.fromEntries(fields.filter(([, value]) => value !== null));
      const response = await send(url, { ...request, body: JSON.stringify(sent) });
      if (response.ok) Object.assign(dialect, tried);
      if (![400, 422].includes(response.status) || corrections === mostCorrections) return response;
      const refusal = await response.text();
      const next = corrected(tried, refusal);
      if (!next) return new Response(refusal, response);
      tried = next;
    }
  };
}

function corrected({ limit, temperature }: Dialect, refusal: string): Dialect | undefined {
  if (temperature !== null && /temperature/i.test(refusal)) return { limit, temperature: null };
  if (!refusal.includes(limit)) return undefined;
  return { temperature, limit: limit === "max_tokens" ? "max_completion_tokens" : "max_tokens" };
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

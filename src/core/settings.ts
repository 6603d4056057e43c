import { z } from "zod";
import { POLICIES } from "./actor.ts";
import { REFLECTOR_NAMES } from "./reflectors.ts";

const commandJudge = z.strictObject({
  command: z
    .union([z.string().min(1), z.array(z.string()).min(1)])
    .describe("A shell line, or a program and its arguments"),
  timeout_ms: z.int().min(1).max(86_400_000).default(120_000),
  version: z.string().optional().describe("Change it when the program's behaviour changes"),
});

export type CommandJudge = z.output<typeof commandJudge>;

export const gateSettings = z.object({
  min_success_rate: z
    .number()
    .min(0)
    .max(1)
    .default(0.4)
    .describe("Demote a lesson whose recent uses fall below it"),
  canary_share: z
    .number()
    .min(0.05)
    .max(0.95)
    .default(0.5)
    .describe("The share of sessions that a team canary reaches"),
  exploration_share: z
    .number()
    .min(0)
    .max(1)
    .default(0)
    .describe("The share of sessions that get no playbook or skill"),
  judges: z
    .record(z.string(), commandJudge)
    .default({})
    .describe("Commands that can judge a lesson, by name"),
});

const phrase = z.string().trim().min(1).max(200);

const predicateSchema = z.strictObject({
  phrasings: z.array(phrase).optional().describe('Other nouns or verbs for it, such as "is paged through"'),
  values: z.enum(["one", "many"]).optional().describe("How many it holds at once; one unless given"),
});

const factSettings = z.object({
  vocabulary: z.record(phrase, predicateSchema).optional().describe("Predicates of your own, by name"),
  aliases: z.record(phrase, z.array(phrase)).optional().describe("Each entity's other names"),
  trusted_sources: z.array(phrase).optional().describe("Most trusted first; all outrank unlisted ones"),
});

export type FactSettings = z.output<typeof factSettings>;
export type Vocabulary = NonNullable<FactSettings["vocabulary"]>;

const text = z.string().trim().min(1, "must not be empty");

export const hubModelSchema = z.strictObject({
  local: text
    .regex(/^\w[\w.-]*\/\w[\w.-]*$/, "expected a hub model such as owner/name")
    .describe("A Hugging Face model, downloaded once and run here"),
});

export const modelFolderSchema = z.strictObject({
  folder: text.describe("A folder that holds a model's files"),
});

export const embeddingEndpointSchema = z.strictObject({
  base_url: z.url({ protocol: /^https?$/, error: "expected an http or https URL" }),
  name: text,
  api_key: z.string().optional(),
  api_key_env: text.optional().describe("The environment variable that holds the key"),
  headers: z.record(z.string(), z.string()).optional(),
  dimensions: z.int().min(1).optional().describe("For a model that can shorten its vectors"),
  timeout_ms: z
    .int()
    .min(1)
    .max(3_600_000)
    .optional()
    .describe("For one call, retries included; 30,000 by default"),
  unrelated: z.number().min(0).max(0.99).optional().describe("The cosine that it gives unrelated texts"),
});

export type EmbeddingEndpoint = z.infer<typeof embeddingEndpointSchema>;

const localChoices = [z.enum(["none", "local"]), hubModelSchema, modelFolderSchema] as const;

const recallSettings = z.object({
  embedder: z
    .union(
      [...localChoices, embeddingEndpointSchema],
      'expected "none", "local", { local }, { folder } or { base_url, name }',
    )
    .optional(),
  reranker: z.union(localChoices, 'expected "none", "local", { local } or { folder }').optional(),
});

/** What can be set on any model, however it is reached. */
export const modelLimitsSchema = z.object({
  timeout_ms: z
    .int()
    .min(1)
    .max(3_600_000)
    .optional()
    .describe("For one call, retries included; 60,000 by default"),
  max_retries: z.int().min(0).max(10).optional().describe("After a rate limit or an outage; 2 by default"),
  daily_token_cap: z.int().min(0).optional().describe("For all processes on the store, per day in UTC"),
  max_output_tokens: z.int().min(1).optional(),
  json_mode: z.boolean().optional().describe("Ask the server to allow only JSON; off by default"),
  extraction_instructions: z.string().min(1).max(4000).optional().describe("Added to the extraction prompt"),
});

export const modelEndpointSchema = z
  .strictObject({
    base_url: z.url({ protocol: /^https?$/, error: "expected an http or https URL" }).optional(),
    name: z.string().trim().min(1, "must not be empty"),
    provider: z.enum(["openai-compatible", "openai", "anthropic"]).optional(),
    api_key: z.string().optional(),
    api_key_env: z.string().min(1).optional().describe("The environment variable that holds the key"),
    headers: z.record(z.string(), z.string()).optional(),
    extra_body: z
      .record(z.string(), z.unknown())
      .optional()
      .describe("Merged into each request; null removes"),
    ...modelLimitsSchema.shape,
  })
  .refine(({ base_url, provider }) => base_url || provider === "openai" || provider === "anthropic", {
    path: ["base_url"],
    message: "required, unless provider is openai or anthropic",
  });

export type ModelLimits = z.infer<typeof modelLimitsSchema>;
export type ModelEndpoint = z.infer<typeof modelEndpointSchema>;

const modelSettings = z.object({ model: modelEndpointSchema.optional() });

const reflectionSettings = z.strictObject({
  daily: z
    .enum(REFLECTOR_NAMES)
    .optional()
    .describe("Send a project's new digests to it unasked, once a day, after a turn ends"),
  daily_token_cap: z
    .int()
    .min(0)
    .optional()
    .describe("For `learn --with` and `daily`; the model's by default"),
  timeout_ms: z
    .int()
    .min(1)
    .max(3_600_000)
    .optional()
    .describe("For one digest; 600,000 for a coding agent and 300,000 for an endpoint by default"),
});

/** What a settings file or `open({ settings })` may hold. Every key is optional. */
export const settingsSchema = z.strictObject({
  policy: z.enum(POLICIES).optional().describe("Can tighten the stored policy, never loosen it"),
  ...modelSettings.shape,
  reflection: reflectionSettings.optional().describe("For a model or a coding agent that drafts lessons"),
  ...recallSettings.shape,
  ...factSettings.shape,
  ...gateSettings.shape,
});

export type Settings = z.output<typeof settingsSchema>;
export type SettingsInput = z.input<typeof settingsSchema>;

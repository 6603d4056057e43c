import { z } from "zod";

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

export const modelSettings = z.object({ model: modelEndpointSchema.optional() });

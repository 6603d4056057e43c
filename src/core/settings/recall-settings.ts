import { z } from "zod";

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

export const recallSettings = z.object({
  embedder: z
    .union(
      [...localChoices, embeddingEndpointSchema],
      'expected "none", "local", { local }, { folder } or { base_url, name }',
    )
    .optional(),
  reranker: z.union(localChoices, 'expected "none", "local", { local } or { folder }').optional(),
});

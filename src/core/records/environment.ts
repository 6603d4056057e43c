import { z } from "zod";

const scalar = z.union([z.string(), z.number(), z.boolean()]);

/**
 * What is known about a place. An omitted key is unknown and `null` is known to be absent;
 * `"dep.*": null` says that every other `dep.` key is absent.
 */
export const environmentSchema = z.record(z.string(), z.union([scalar, z.array(scalar), z.null()]));

export type Environment = z.infer<typeof environmentSchema>;
export type EnvironmentValue = Environment[string];

/** Where a lesson applies: every `must` is true and every `must_not` is false. `typical_env` only ranks. */
export const preconditionsSchema = z.object({
  must: z.array(z.string()),
  must_not: z.array(z.string()),
  typical_env: z.union([environmentSchema, z.string()]),
});

export type Preconditions = z.infer<typeof preconditionsSchema>;

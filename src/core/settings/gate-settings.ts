import { z } from "zod";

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

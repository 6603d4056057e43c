import { z } from "zod";

/** What an agent gets when it next meets an error, or else why it gets nothing. */
const ANSWERS = ["lesson", "precedent", "waiting", "held", "off", "dead_end", "none"] as const;

const troubleSchema = z.object({
  key: z.string().describe("Its diagnostic, as precedent_list takes it"),
  code: z.string().nullable().describe("Its tool's own name for it, such as TS2345"),
  error: z.string().describe("The words that its occurrences share"),
  sessions: z.number(),
  failed_calls: z.number(),
  by_period: z.array(z.number()).describe("Its failed calls in each of the periods"),
  last_seen: z.string(),
  answer: z
    .enum(ANSWERS)
    .describe(
      "A lesson or a precedent answers it; or a lesson is waiting for review, its fix is held, precedents are off, it is a dead end, or there is none",
    ),
  lesson: z.object({ id: z.string(), title: z.string() }).nullable().describe("In use, or waiting"),
  precedent: z
    .object({
      id: z.string(),
      text: z.string(),
      mends: z.boolean().describe("Its fix is an edit that does not just silence the check"),
    })
    .nullable()
    .describe("What an agent would be shown"),
});

export type Trouble = z.infer<typeof troubleSchema>;

const failureCounts = {
  failed_calls: z.number().describe("Calls that showed a diagnostic, behind a pipe too. Each counts once"),
  repeated_calls: z.number().describe("Those whose diagnostic an earlier session had met"),
};

/** Counts from one project's record. Nothing in it is estimated. */
export const overviewSchema = z.object({
  project: z.string().nullable(),
  sessions: z.number(),
  ...failureCounts,
  period_days: z.number(),
  periods: z
    .array(z.object({ from: z.string().describe("A day, in UTC"), sessions: z.number(), ...failureCounts }))
    .describe("From the first session to the last"),
  recurring: z.number().describe("How many diagnostics more than one session has met"),
  troubles: z.array(troubleSchema).describe("The recurring ones that cost the most calls"),
  unanswered: z.array(troubleSchema).describe("The costliest of those for which an agent is given no fix"),
  precedents: z.object({
    enabled: z.boolean(),
    fixes: z.number().describe("The fixes on record that may be offered"),
    held: z.number(),
    offered: z.number().describe("Once for each precedent and session"),
    retried: z.number().describe("Of those, how often the session tried again"),
    worked: z.number().describe("And how often that try got past the error"),
  }),
  lessons: z.object({
    in_use: z.number(),
    waiting: z.number(),
    offered: z.number().describe("Once for each lesson and session that it bore on"),
    followed: z.number(),
    worked: z.number().describe("Followed, and succeeded"),
  }),
  briefings: z.number().describe("How many have been given"),
  know_how: z
    .array(z.object({ job: z.string(), command: z.string(), folder: z.string() }))
    .describe("The commands that a briefing draws on"),
});

export type Overview = z.infer<typeof overviewSchema>;

import { z } from "zod";
import { lessonSchema } from "../../core/records/lesson.ts";
import { count } from "../../core/wording.ts";
import { frame } from "../../screening/index.ts";
import { identifier, ownerFields, wording } from "../fields.ts";
import { defineOperation } from "../operation.ts";

const digestFields = {
  ...ownerFields,
  max_tokens: z.int().min(2000).max(200_000).default(20_000).describe("The size of one prompt, about"),
};

const draftsSchema = z.object({
  created: z.array(lessonSchema).describe("The drafts that passed the checks. Each waits for a maintainer"),
  refused: z.array(z.object({ title: z.string(), reason: z.string() })),
  facts: z.number().describe("Recorded from people's messages"),
  summaries: z.number().describe("Recorded of the latest sessions"),
});

export const reflectionPrepare = defineOperation({
  name: "reflection_prepare",
  summary:
    "Get a digest of what is new in recorded sessions, with instructions for drafting lessons from it. Answer it through reflection_submit.",
  role: "agent",
  input: z.strictObject(digestFields),
  output: z.object({
    id: z.string().nullable().describe("null when nothing is new"),
    prompt: z.string().describe("The instructions and the digest, with secrets masked"),
    project: z.string().nullable(),
    remaining: z.number().describe("How many more digests are due after this one, about"),
    total_tokens: z.number().describe("Of this prompt and the remaining ones, about"),
  }),
  command: { words: "reflection prepare" },
  storeWide: namesNoOwner,

  render: ({ id, prompt, remaining }) =>
    id === null
      ? "Nothing is new since the last reflection."
      : `${prompt}\n\nGive your JSON to reflection_submit as reply, with the id ${id}. ${count(remaining, "more digest is", "more digests are")} due.`,
});

export const reflectionSubmit = defineOperation({
  name: "reflection_submit",
  summary:
    "Hand in a model's reply to a digest. Code checks each draft, and what passes waits for a maintainer.",
  role: "agent",
  input: z.strictObject({
    id: identifier.describe("The digest's"),
    reply: z.string().describe("The model's text, which holds the JSON that the prompt asked for"),
    model: identifier.max(80).default("unnamed").describe("Its name, under which its lessons are counted"),
  }),
  output: draftsSchema.extend({
    version: z.string().describe("The learner's, for learner_rollback"),
    repair: z
      .string()
      .nullable()
      .describe("A prompt for mending the refused drafts. Submit its reply under the same id"),
  }),
  command: { words: "reflection submit", positional: ["id", "reply"] },
  // The security check must see a draft's secrets to refuse it, and masking JSON as text could break it.
  masksItself: true,

  render: ({ repair, ...drafts }) =>
    `${renderDrafts(drafts)}${repair === null ? "" : "\nYou may mend the refused drafts, and submit them once more under the same id."}`,
});

export const reflectionRun = defineOperation({
  name: "reflection_run",
  summary:
    "Have the configured model answer the digests that are due. What passes the checks waits for review.",
  role: "maintainer",
  input: z.strictObject({
    ...digestFields,
    limit: z.int().min(1).max(1000).default(20).describe("The most digests to send"),
  }),
  output: draftsSchema.extend({ version: z.string().optional(), digests: z.number(), remaining: z.number() }),
  command: { words: "reflection run" },
  storeWide: namesNoOwner,

  render: ({ digests, remaining, ...drafts }) =>
    `The model read ${count(digests, "digest")}${remaining > 0 ? `, and ${remaining} more are due` : ""}.\n${renderDrafts(drafts)}`,
});

export const learnerRollback = defineOperation({
  name: "learner_rollback",
  summary: "Withdraw every lesson, draft and fact of one learner version. health_report lists the versions.",
  role: "maintainer",
  input: z.strictObject({ version: identifier, reason: wording.optional() }),
  output: z.object({
    version: z.string(),
    rolled_back: z.number().describe("Lessons that were in use"),
    dropped: z.number().describe("Drafts that were waiting"),
    facts: z.number().describe("With session summaries"),
  }),
  command: { words: "learner rollback", positional: ["version"] },

  render: ({ version, rolled_back, dropped, facts }) =>
    `Rolled back ${version}: ${count(rolled_back, "lesson")} in use, ${count(dropped, "waiting draft")} and ${count(facts, "fact")}.`,
});

function namesNoOwner(input: Record<string, unknown>): boolean {
  return Object.keys(ownerFields).every((field) => input[field] === undefined);
}

function renderDrafts({ created, refused, facts, summaries }: z.output<typeof draftsSchema>): string {
  const waiting = created.map(({ id, title }) => `${id} ${title}`);
  const reasons = refused.map(({ title, reason }) => `${title}\n  ${reason}`);
  return [
    `${count(created.length, "draft waits", "drafts wait")} for a maintainer, and ${count(refused.length, "was", "were")} refused.`,
    ...(facts + summaries > 0
      ? [`Recorded ${count(facts, "fact")} and ${count(summaries, "session summary", "session summaries")}.`]
      : []),
    ...(waiting.length > 0 ? [frame("unreviewed drafts", waiting.join("\n"))] : []),
    ...(reasons.length > 0 ? [frame("refused drafts", reasons.join("\n"))] : []),
  ].join("\n");
}

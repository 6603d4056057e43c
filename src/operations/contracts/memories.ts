import { z } from "zod";
import {
  MEMORY_KINDS,
  type Memory,
  memorySchema,
  type ScoreExplanation,
  scoreExplanationSchema,
  userStatementSchema,
} from "../../core/records/memory.ts";
import { count, excerpt } from "../../core/wording.ts";
import { frame } from "../../screening/index.ts";
import { identifier, ownerFields, projectFields, wording } from "../fields.ts";
import { defineOperation } from "../operation.ts";

const kindsField = z.array(z.enum(MEMORY_KINDS)).min(1).optional().describe("Only these kinds");

const metadataField = z
  .record(z.string(), z.unknown())
  .optional()
  .describe("Only memories whose metadata has all of these values");

const agedMemorySchema = memorySchema.extend({
  age_days: z.number().describe("Whole days since it was observed"),
});

export const memoryEmbed = defineOperation({
  name: "memory_embed",
  summary: "Embed the memories that have no vector of the current embedder. An interrupted run resumes.",
  role: "maintainer",
  input: z.strictObject({
    prune: z
      .boolean()
      .default(false)
      .describe("Once every memory is embedded, delete other embedders' vectors"),
    ...ownerFields,
  }),
  output: z.object({ model: z.string(), embedded: z.number(), pending: z.number(), pruned: z.number() }),
  command: { words: "embed" },
  storeWide: (input) => input.project === undefined && input.cwd === undefined,

  render({ model, embedded, pending, pruned }) {
    const lines = [`Embedded ${count(embedded, "memory", "memories")} with ${model}.`];
    if (pending > 0)
      lines.push(`${count(pending, "memory is", "memories are")} still waiting. Run it again to resume.`);
    if (pruned > 0) lines.push(`Deleted ${count(pruned, "vector")} of other embedders.`);
    return lines.join("\n");
  },
});

export const memoryGet = defineOperation({
  name: "memory_get",
  summary: "Read one memory in full, with the ids of what it came from and of what was derived from it.",
  role: "reader",
  input: z.strictObject({ id: identifier, ...ownerFields }),
  output: agedMemorySchema.extend({
    links: z.object({ sources: z.array(z.string()), derived: z.array(z.string()) }),
  }),
  command: { words: "get", positional: ["id"] },

  render({ links, ...memory }) {
    const lines = [renderMemory(memory)];
    if (links.sources.length > 0) lines.push(`Drawn from: ${links.sources.join(", ")}`);
    if (links.derived.length > 0) lines.push(`Source of: ${links.derived.join(", ")}`);
    return lines.join("\n");
  },
});

export const memoryList = defineOperation({
  name: "memory_list",
  summary: "List memories a page at a time, the last written first.",
  role: "reader",
  input: z.strictObject({
    limit: z.int().min(1).max(1000).default(50),
    cursor: z
      .string()
      .regex(/^\d{1,15}$/, "must be the next_cursor of an earlier page")
      .optional()
      .describe("The next_cursor of the page before"),
    kinds: kindsField,
    metadata: metadataField,
    ...ownerFields,
  }),
  output: z.object({
    memories: z.array(agedMemorySchema),
    next_cursor: z.string().nullable().describe("Null on the last page"),
  }),
  command: { words: "memories" },

  render({ memories, next_cursor }) {
    if (memories.length === 0) return "No memories.";
    const more = next_cursor === null ? [] : [`There are more: pass the cursor ${next_cursor}.`];
    return [...memories.map((memory) => renderMemory(memory)), ...more].join("\n");
  },
});

/** A tool's output can run to pages, and its id leads to the rest. */
const LONGEST_SHOWN = 1500;

export const recall = defineOperation({
  name: "recall",
  summary: "Find what was said, done or learned, best match first.",
  role: "reader",
  input: z.strictObject({
    query: wording.describe("A question, keywords or an error's text"),
    limit: z.int().min(1).max(100_000).default(10),
    max_tokens: z.int().min(1).optional().describe("The most text to return"),
    kinds: kindsField,
    metadata: metadataField,
    as_of: wording.optional().describe("What held at this date"),
    known_at: wording.optional().describe("What had been recorded by this date"),
    explain: z.boolean().optional().describe("Say how each score came about"),
    ...ownerFields,
  }),
  output: z.object({
    results: z.array(
      agedMemorySchema.extend({ score: z.number(), explanation: scoreExplanationSchema.optional() }),
    ),
  }),
  command: { words: "recall", positional: ["query"] },

  render({ results }) {
    if (results.length === 0) return "No memory matches.";
    const lines = results.flatMap(({ score, explanation, ...memory }) => {
      const long = memory.text.length > LONGEST_SHOWN;
      const text = long ? excerpt(memory.text, LONGEST_SHOWN) : memory.text;
      const notes = [`score ${score.toFixed(2)}`, ...(long ? ["cut short: memory_get has it all"] : [])];
      return [
        renderMemory({ ...memory, text }, ...notes),
        ...(explanation ? [scoreInWords(explanation)] : []),
      ];
    });
    return lines.join("\n");
  },
});

function scoreInWords({ matched, factors, ...parts }: ScoreExplanation): string {
  const amounts = Object.entries(parts).flatMap(([name, value]) =>
    value ? [`${name} ${value.toFixed(2)}`] : [],
  );
  const multipliers = Object.entries(factors).map(([name, value]) => `${name} ×${value.toFixed(2)}`);
  return `  Matched ${matched.join(", ") || "no word"}; ${[...amounts, ...multipliers].join(", ")}.`;
}

export const userProfile = defineOperation({
  name: "user_profile",
  summary: "Read what is true of a user now, in their own dated words, the newest first.",
  role: "reader",
  input: z.strictObject({
    user_id: identifier,
    max_tokens: z.int().min(1).default(2000).describe("The most text to return"),
    ...projectFields,
  }),
  output: z.object({
    text: z.string().describe("For a prompt. Empty when nothing is known"),
    facts: z.array(userStatementSchema),
  }),
  command: { words: "profile", positional: ["user_id"] },

  render: ({ text }) => text || "Nothing is known of this user.",
});

export const memoryRevise = defineOperation({
  name: "memory_revise",
  summary: "Correct a memory by adding a version that is recalled in its place. Earlier versions are kept.",
  role: "maintainer",
  input: z
    .strictObject({
      id: identifier,
      text: wording.optional(),
      metadata: z.record(z.string(), z.unknown()).optional(),
      observation_date: wording.optional(),
      project: projectFields.project,
    })
    .refine(
      ({ text, metadata, observation_date }) => (text ?? metadata ?? observation_date) !== undefined,
      "give text, metadata or observation_date",
    ),
  output: memorySchema,
  command: { words: "revise", positional: ["id", "text"] },

  render: ({ id }) => `Revised. The new version is ${id}.`,
});

export const memoryVersions = defineOperation({
  name: "memory_versions",
  summary: "List every version of a memory, oldest first. Once it is retracted, their words are left out.",
  role: "reader",
  input: z.strictObject({ id: identifier, project: projectFields.project }),
  output: z.object({ versions: z.array(memorySchema), retracted_at: z.string().nullable() }),

  render: ({ versions, retracted_at }) =>
    retracted_at === null
      ? versions.map(({ id, recorded_at, text }) => frame(`${id}, ${recorded_at}`, text)).join("\n")
      : "It is retracted.",
});

/** A memory as data for an agent: its id, who said it and when, and its text in a frame. */
function renderMemory(memory: Memory & { age_days: number }, ...notes: string[]): string {
  const author = memory.speaker ?? memory.role ?? memory.origin;
  const when = `${memory.observation_date.slice(0, 10)} (${ageInWords(memory.age_days)})`;
  const label = [
    memory.id,
    `${memory.kind} by ${author}`,
    when,
    ...(memory.outdated ? ["outdated"] : []),
    ...notes,
  ];
  const replaced = (memory.outdated_parts ?? []).map((part) => `\n[Outdated since: ${part}]`);
  return frame(label.join(", "), `${memory.text}${replaced.join("")}`);
}

function ageInWords(days: number): string {
  if (days === 0) return "today";
  const span = Math.abs(days);
  const amount =
    span < 60
      ? count(span, "day")
      : span < 730
        ? count(Math.round(span / 30.4), "month")
        : count(Math.floor(span / 365), "year");
  return days > 0 ? `${amount} ago` : `in ${amount}`;
}

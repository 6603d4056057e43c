import { z } from "zod";
import { originSchema } from "./memory.ts";
import { ownerSchema } from "./owner.ts";

export const FACTORS = [
  "goal",
  "constraints",
  "decisions",
  "open_items",
  "artefacts",
  "failures",
  "preferences",
] as const;
export type Factor = (typeof FACTORS)[number];

const anchorSchema = z.object({
  memory_id: z.string(),
  quote: z.string().describe("A substring of that memory's text"),
});
export type Anchor = z.infer<typeof anchorSchema>;

const itemSchema = z.object({ text: z.string(), anchors: z.array(anchorSchema) });
const items = z.array(itemSchema);

const summarySchema = z.object({
  goal: items,
  constraints: items,
  decisions: items,
  open_items: z.array(itemSchema.extend({ id: z.string() })),
  artefacts: items,
  failures: items,
  preferences: items,
});
export type Summary = z.infer<typeof summarySchema>;

export const sessionSummarySchema = z.object({
  session_id: z.string(),
  version: z.int(),
  memory_id: z.string().describe("This version as a memory of kind summary"),
  recorded_at: z.string(),
  needs_rebuild: z.boolean().describe("Some of its sources were retracted or erased"),
  summary: summarySchema,
});
export type SessionSummary = z.infer<typeof sessionSummarySchema>;

export const openItemSchema = z.object({
  id: z.string(),
  ...itemSchema.shape,
  status: z.enum(["open", "closed"]),
  origin: originSchema,
  observation_date: z.string(),
  closed_at: z.string().nullable(),
  closed_by: z.enum(["hand", "evidence"]).nullable(),
  evidence_id: z.string().nullable().describe("The memory that closed it"),
  reason: z.string().nullable().describe("Why it was closed by hand"),
  ...ownerSchema.shape,
});
export type OpenItem = z.infer<typeof openItemSchema>;

/**
 * What settles an open item, besides a person's word or a verdict: a `change` to files, a passing `check`, an
 * `action` such as a deployment, an `answer`, or the end of a `plan` entry or a `ticket`.
 */
export type Need = "change" | "check" | "action" | "answer" | "plan" | "ticket";

export interface Awaited {
  need: Need;
  /** The words that evidence is held against, without any label. */
  subject: string;
  /** The command that has to pass, the plan entry or the ticket, where the item is about exactly one. */
  handle?: string;
}

/** An item of any factor but the open ones. `titles` are tickets that were seen, and are never shown. */
export interface Note {
  factor: Exclude<Factor, "open_items"> | "titles";
  /** A second note of the same factor and key says nothing new. */
  key: string;
  text: string;
  anchors: Anchor[];
  by_model?: true;
}

/** What the next reading of a session carries on from. It holds none of the session's text. */
export interface Bookmark {
  /** The `sequence` of the last memory read. */
  sequence: number;
  /** The verdict of each run as it was then. */
  outcomes: Record<string, string>;
  /** The memories that closed an item. */
  evidence_ids: string[];
  /** Some work has been done since the person last asked for something. */
  worked: boolean;
  /** The request being worked on, and whether a file was changed that no other item accounts for. */
  focus?: { id: string; edited: boolean } | undefined;
}

export interface SummaryContent {
  notes: Note[];
  /** The items that were open when it was written. */
  open_item_ids: string[];
  bookmark: Bookmark;
}

type Items = Partial<Record<Factor, readonly { text: string; id?: string }[]>>;

/** A summary as plain text, a heading for each factor that has items. Empty when none has. */
export function describeSummary(summary: Items): string {
  return FACTORS.flatMap((factor) => {
    const lines = (summary[factor] ?? []).map(({ text, id }) => `- ${text}${id ? ` (${id})` : ""}`);
    const heading = `${factor.charAt(0).toUpperCase()}${factor.slice(1).replace("_", " ")}:`;
    return lines.length === 0 ? [] : [heading, ...lines];
  }).join("\n");
}

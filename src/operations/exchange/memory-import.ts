import { z } from "zod";
import type { Context } from "../../core/context.ts";
import { digest } from "../../core/digest.ts";
import { parseInput } from "../../core/parse-input.ts";
import type { Arrival } from "../../core/records/exchange.ts";
import type { Owner } from "../../core/records/owner.ts";
import { embedPending, retainWrite, type Write, writeKey } from "../../memory/index.ts";
import { reviewText } from "../../screening/index.ts";
import { identifier, projectFields, wording } from "../fields.ts";
import { locate } from "../locate.ts";
import { defineOperation } from "../operation.ts";
import { dateField, metadataField, readUtterances } from "../writing/message-input.ts";
import { arrivalsSchema, dryRunField, importEach, itemsField, renderArrivals } from "./arrivals.ts";

const itemSchema = z.strictObject({
  text: wording,
  id: identifier.optional(),
  observation_date: dateField.optional(),
  metadata: metadataField.optional(),
  user_id: identifier.optional(),
  agent_id: identifier.optional(),
  session_id: identifier.optional(),
});

export const memoryImport = defineOperation({
  name: "memory_import",
  summary: "Keep many memories from another tool, with their dates and owners. Repeats add nothing.",
  role: "agent",
  input: z.strictObject({
    memories: itemsField.describe(
      `Each has a text. The fields are: ${Object.keys(itemSchema.shape).join(", ")}`,
    ),
    source: identifier.describe("The tool that they come from"),
    dry_run: dryRunField,
    ...projectFields,
  }),
  output: arrivalsSchema,

  async handle(context, { memories, source, dry_run, ...place }) {
    const { owner } = await locate(context, place, dry_run ? "read" : "write");
    const results = await importEach(memories, async (item) =>
      importMemory(context, await readWrite(context, item, owner, source), dry_run),
    );
    return { dry_run, results };
  },

  render: renderArrivals,
});

async function readWrite(context: Context, item: unknown, owner: Owner, source: string): Promise<Write> {
  const { id, user_id, agent_id, session_id, ...said } = parseInput(itemSchema, item, "memory");
  const utterances = await readUtterances(context, said);
  const identity = [source, id ?? utterances[0]?.observed?.iso, said.text, agent_id, session_id];
  return {
    utterances,
    owner: { ...owner, user_id: user_id ?? null, agent_id: agent_id ?? null, session_id: session_id ?? null },
    source,
    facts: [],
    infer: true,
    once: { key: digest(identity), content: said.text },
  };
}

async function importMemory(context: Context, write: Write, dry_run: boolean): Promise<Arrival> {
  const findings = write.utterances.flatMap(({ text }) => reviewText(text));
  if (findings.length > 0)
    return { outcome: "rejected", reason: findings.map(({ message }) => message).join(" ") };
  const key = writeKey(write);
  const earlier = key && (await context.store.extractions.keyedWrite(key.key_digest));
  if (earlier) return { outcome: "known", id: earlier.memory_ids[0] };
  if (dry_run) return { outcome: "added" };

  // The other tool's model worded them: they count as a model's, and need no second pass by ours.
  const asModel: Context = { ...context, actor: { ...context.actor, role: "agent" }, model: undefined };
  const { memories, facts } = await retainWrite(asModel, write);
  await embedPending(context, [...memories, ...facts]);
  return { outcome: "added", id: memories[0]?.id };
}

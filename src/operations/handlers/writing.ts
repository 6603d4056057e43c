import type { z } from "zod";
import type { Context } from "../../core/context.ts";
import { HardwonError } from "../../core/errors.ts";
import type { StoredMemory } from "../../core/ports/memory-records.ts";
import { excerpt } from "../../core/wording.ts";
import { propose, retryExtractions, runExtraction } from "../../gate/index.ts";
import {
  countByStatus,
  embedPending,
  limitWrite,
  retainWrite,
  spendingDay,
  type Utterance,
} from "../../memory/index.ts";
import { isPlainOrder } from "../../screening/index.ts";
import { readDate, splitSentences } from "../../text/index.ts";
import type { Handler } from "../catalogue.ts";
import type { contentPart, messageSchema } from "../contracts/writing.ts";
import { locate } from "../locate.ts";

const LONGEST_TITLE = 120;

type Content = string | z.infer<typeof contentPart>[] | null | undefined;

interface Said {
  text?: string | undefined;
  messages?: z.infer<typeof messageSchema>[] | undefined;
  observation_date?: string | number | null | undefined;
  metadata?: Record<string, unknown> | null | undefined;
}

export const addMemory: Handler<"add_memory"> = async (
  context,
  { text, messages, app_id, run_id, timestamp, ...rest },
) => {
  const { memories, facts } = await retain(context, {
    ...rest,
    text: either({ text, messages: typeof messages === "string" ? messages : undefined }),
    messages: messages && typeof messages === "object" ? [messages].flat() : undefined,
    // `project` and `cwd` may be only the connection's defaults, which say nothing of the app that is named.
    ...(app_id && { project: app_id, cwd: undefined }),
    user_id: rest.user_id ?? undefined,
    agent_id: rest.agent_id ?? undefined,
    session_id: either({ run_id, session_id: rest.session_id }),
    observation_date: either({ timestamp, observation_date: rest.observation_date }),
    infer: rest.infer ?? true,
  });
  const added = [...memories, ...facts.filter(({ origin }) => origin === "model")];
  return { results: added.map(({ id, text }) => ({ id, memory: text, event: "ADD" as const })) };
};

/** The value of fields that are names for one thing. */
function either<T>(fields: Record<string, T | null | undefined>): T | undefined {
  const [value, other] = new Set(Object.values(fields).filter((given) => given != null));
  if (other === undefined) return value;
  throw new HardwonError(
    "invalid_input",
    `${Object.keys(fields).join(" and ")} stand for the same thing, but differ.`,
    "Pass only one of them.",
  );
}

export const extractionRetry: Handler<"extraction_retry"> = async (context, input) => {
  const { filter } = await locate(context, input, "read");
  const retried = await retryExtractions(context, filter, input);
  await embedPending(context, retried.facts);
  const { pending, failed } = countByStatus(await context.store.extractions.tally(filter));
  return { ...retried, remaining: pending + failed };
};

export const extractionStatus: Handler<"extraction_status"> = async (context, input) => {
  const { store, model } = context;
  const tally = await store.extractions.tally((await locate(context, input, "read")).filter);
  const day = spendingDay(context);
  return {
    model: model?.name ?? null,
    ...countByStatus(tally),
    reasons: tally.flatMap(({ status, reason, count }) => (reason ? { status, reason, count } : [])),
    spend: { day, ...(await store.extractions.spend(day)), cap: model?.daily_token_cap ?? null },
  };
};

export const retain: Handler<"retain"> = async (context, input) => {
  const { idempotency_key: key, project, cwd, ...content } = input;
  const { source, infer, facts: given = [] } = input;
  const utterances = await readUtterances(context, input);
  const { owner } = await locate(context, input, "write");
  const once = key === undefined ? undefined : { key, content };
  const { memories, facts } = await retainWrite(context, {
    utterances,
    owner,
    source,
    facts: given,
    infer,
    once,
  });
  if (given.length > 0) await holdOrders(context, memories);
  const extraction = context.model && memories[0] && (await runExtraction(context, memories[0].id));
  facts.push(...(extraction?.facts ?? []));
  await embedPending(context, [...memories, ...facts]);
  return { memories, facts, ...(extraction && { extraction: extraction.status }) };
};

/**
 * For a write that a model labelled as facts: a text that is nothing but an order is kept out of recall, and waits
 * at the gate as a rule. A user's own wishes are nobody else's rule, so those are left as they are.
 */
async function holdOrders(context: Context, memories: readonly StoredMemory[]): Promise<void> {
  for (const { id, text, origin, user_id, project_id } of memories) {
    const order = text.trim();
    if (origin !== "model" || user_id !== null || splitSentences(order).length > 1 || !isPlainOrder(order))
      continue;
    const drawn = await context.store.derivations.derivedFrom([id]);
    await context.store.memories.setState([id, ...drawn.map(({ derived_id }) => derived_id)], "quarantined");
    const content = { kind: "rule", title: excerpt(order, LONGEST_TITLE), body: order } as const;
    const { lesson } = await propose(context, { content, project_id, origin, sources: [] });
    await context.store.derivations.add([{ derived_id: lesson.id, source_id: id }]);
    context.warn({
      code: "held_as_rule",
      message: `That is an order and not a fact, so it waits for a maintainer as ${lesson.id}.`,
    });
  }
}

/** A text or messages in one form. A message's own date and metadata go over those of the call. */
export async function readUtterances(context: Context, said: Said): Promise<Utterance[]> {
  const { text, messages, observation_date: date } = said;
  if ((text === undefined) === (messages === undefined)) {
    throw new HardwonError(
      "invalid_input",
      messages ? "Both text and messages were given." : "Neither text nor messages was given.",
      'Pass one of them, such as { "text": "The API listens on port 8080." }.',
    );
  }
  const observed = date == null ? undefined : await readDate("observation_date", date, context.now());
  if (!messages) return [{ text: text ?? "", metadata: said.metadata ?? undefined, observed }];

  limitWrite("messages", "items", new Array(messages.length).fill(said.metadata));
  const utterances: Utterance[] = [];
  for (const [index, message] of messages.entries()) {
    const { role, content, name, tool_calls, tool_call_id, observation_date: own } = message;
    const calls = (tool_calls ?? []).map((call) => JSON.stringify(call));
    utterances.push({
      text: [textOf(content, context), ...calls].filter(Boolean).join("\n"),
      role,
      speaker: name ?? undefined,
      metadata: { ...said.metadata, ...message.metadata, ...(tool_call_id && { tool_call_id }) },
      observed:
        own === undefined
          ? observed
          : await readDate(`messages[${index}].observation_date`, own, context.now()),
    });
  }
  if (utterances.some((utterance) => /\S/.test(utterance.text))) return utterances;
  throw new HardwonError(
    "invalid_input",
    "The content of every message is empty.",
    "Pass at least one with text.",
  );
}

/** Text parts are kept as written and other data as JSON. Media leave a mark, since only text is stored. */
function textOf(content: Content, context: Context): string {
  if (!Array.isArray(content)) return content ?? "";
  const texts = content.map((part) => {
    if (typeof part === "string") return part;
    if (typeof part.text === "string") return part.text;
    if (!/image|audio|video|file|document/.test(part.type ?? "")) return JSON.stringify(part);
    context.warn({ code: "media_left_out", message: "Images, sound and files in a message are not stored." });
    return `[${part.type}]`;
  });
  return texts.join("\n");
}

import { z } from "zod";
import type { Context } from "../../core/context.ts";
import { HardwonError } from "../../core/errors.ts";
import { limitWrite, type Utterance } from "../../memory/index.ts";
import { readDate } from "../../text/index.ts";
import { identifier } from "../fields.ts";

export const dateField = z.union([z.string(), z.number()]);
export const metadataField = z.record(z.string(), z.unknown());

const contentPart = z.union([z.string(), z.looseObject({ type: z.string().optional() })]);
type Content = string | z.infer<typeof contentPart>[] | null | undefined;

export const messageSchema = z.strictObject({
  role: identifier.describe("user, assistant, tool or system"),
  content: z.union([z.string(), z.array(contentPart), z.null()]),
  name: identifier.nullish().describe("The speaker"),
  metadata: metadataField.nullish(),
  observation_date: dateField.optional(),
  tool_calls: z.array(z.unknown()).nullish(),
  tool_call_id: z.string().nullish(),
});

export interface Said {
  text?: string | undefined;
  messages?: z.infer<typeof messageSchema>[] | undefined;
  observation_date?: string | number | null | undefined;
  metadata?: Record<string, unknown> | null | undefined;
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

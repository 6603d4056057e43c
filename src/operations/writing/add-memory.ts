import { z } from "zod";
import { HardwonError } from "../../core/errors.ts";
import { excerpt } from "../../core/wording.ts";
import { identifier, ownerFields, wording } from "../fields.ts";
import { defineOperation } from "../operation.ts";
import { dateField, messageSchema, metadataField } from "./message-input.ts";
import { retain } from "./retain.ts";

export const addMemory = defineOperation({
  name: "add_memory",
  summary: "Keep a text or messages, with mem0's arguments and result. It only ever adds.",
  role: "agent",
  input: z.strictObject({
    text: wording.nullish(),
    messages: z.union([z.array(messageSchema).min(1, "must not be empty"), messageSchema, wording]).nullish(),
    ...ownerFields,
    user_id: identifier.nullish(),
    agent_id: identifier.nullish(),
    app_id: identifier.nullish().describe("The project"),
    run_id: identifier.nullish().describe("The session"),
    metadata: metadataField.nullish(),
    infer: z.boolean().nullish().describe("Draw facts from it"),
    observation_date: dateField.nullish().describe("When it happened or was said"),
    timestamp: dateField.nullish().describe("The same, under mem0's name"),
    idempotency_key: identifier.optional(),
  }),
  output: z.object({
    results: z.array(z.object({ id: z.string(), memory: z.string(), event: z.literal("ADD") })),
  }),
  command: { words: "add", positional: ["text"] },

  async handle(context, { text, messages, app_id, run_id, timestamp, ...rest }) {
    const { memories, facts } = await retain.handle(context, {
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
  },

  render: ({ results }) => results.map(({ id, memory }) => `ADD  ${id}  ${excerpt(memory, 120)}`).join("\n"),
});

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

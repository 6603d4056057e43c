import { z } from "zod";
import type { Context } from "../../core/context.ts";
import { type DeliveredItem, type Delivery, OCCASIONS, type Occasion } from "../../core/records/delivery.ts";
import { count, excerpt } from "../../core/wording.ts";
import { frame } from "../../screening/index.ts";
import { ownerFields, projectFields } from "../fields.ts";
import { locate } from "../locate.ts";
import { defineOperation } from "../operation.ts";
import { itemSchema } from "./guidance-fields.ts";

const WHEN: Record<Occasion, string> = {
  briefing: "in a briefing",
  prompt: "for the prompt",
  caution: "as a caution against",
  denial: "to deny",
  failure: "after the error",
  edit: "for an edit",
};

const explainedItem = itemSchema.extend({
  title: z.string().nullable().describe("null once it has been retracted or erased"),
  origin: z.string().optional(),
  sessions: z.array(z.string()).describe("The sessions that it came from"),
  followed: z.boolean().nullish(),
  outcome: z.string().nullish(),
});

const deliverySchema = z.object({
  at: z.string(),
  session_id: z.string(),
  occasion: z.enum(OCCASIONS),
  query: z.string().optional().describe("The prompt, call or error that it was given for"),
  items: z.array(explainedItem),
  omitted: z.number(),
});

export const deliveryList = defineOperation({
  name: "delivery_list",
  summary: "Show what hooks put before the agent, why, where it came from, and whether it was followed.",
  role: "reader",
  input: z.strictObject({
    ...projectFields,
    session_id: ownerFields.session_id,
    limit: z.int().min(1).max(1000).default(10),
  }),
  output: z.object({ deliveries: z.array(deliverySchema).describe("Oldest first") }),

  async handle(context, { limit, ...whereabouts }) {
    const { project_id, session_id } = (await locate(context, whereabouts, "read")).filter;
    const deliveries = [];
    for (const delivery of await context.store.deliveries.list({ project_id, session_id, limit })) {
      const [problem] = await context.store.exposures.problems({ receipt: delivery.receipt });
      const items = await Promise.all(delivery.items.map((item) => explainItem(context, delivery, item)));
      if (items.length > 0) deliveries.push({ ...delivery, query: problem?.query, items });
    }
    return { deliveries };
  },

  render: ({ deliveries }) =>
    deliveries.length === 0
      ? "Nothing has been put before an agent here."
      : frame("past deliveries", deliveries.map(renderDelivery).join("\n\n")),
});

async function explainItem(
  { store }: Context,
  { session_id }: Delivery,
  item: DeliveredItem,
): Promise<z.input<typeof explainedItem>> {
  const lesson = item.kind === "lesson" ? await store.lessons.get(item.id, item.version) : undefined;
  if (lesson) {
    const { followed, outcome } =
      (await store.exposures.list({ lesson_id: item.id, session_id })).at(-1) ?? {};
    const sessions = [...new Set(lesson.sources.map((source) => source.session_id))];
    return { ...item, title: lesson.title, origin: lesson.origin, sessions, followed, outcome };
  }
  const [memory] = await store.memories.get([item.id]);
  if (memory?.state !== "visible") return { ...item, title: null, sessions: [] };
  return {
    ...item,
    title: memory.text,
    origin: memory.origin,
    sessions: memory.session_id ? [memory.session_id] : [],
  };
}

function renderDelivery({
  at,
  session_id,
  occasion,
  query,
  items,
  omitted,
}: z.output<typeof deliverySchema>): string {
  return [
    `${at}, session ${session_id}, ${WHEN[occasion]}${query ? ` ${excerpt(query, 100)}` : ""}`,
    ...items.flatMap(renderItem),
    ...(omitted > 0 ? [`  ${omitted} more did not fit`] : []),
  ].join("\n");
}

function renderItem({
  id,
  version,
  title,
  origin,
  sessions,
  followed,
  outcome,
}: z.output<typeof explainedItem>): string[] {
  if (title === null) return [`  ${id}  (since retracted or erased)`];
  const from =
    sessions.length > 0
      ? `, from ${count(sessions.length, "session")}: ${excerpt(sessions.join(", "), 120)}`
      : "";
  const result = followed
    ? `; followed, and ${outcome === "outage" ? "met an outage" : outcome}`
    : followed === false
      ? "; not followed"
      : "";
  return [
    `  ${id}${version ? ` v${version}` : ""}  ${excerpt(title, 100)}`,
    `    by ${origin}${from}${result}`,
  ];
}

import { z } from "zod";
import { acceptPreconditions, keysOf } from "../../conditions/index.ts";
import type { Context } from "../../core/context.ts";
import type { PortableLesson } from "../../core/records/exchange.ts";
import { count, excerpt } from "../../core/wording.ts";
import { holdingSchema, isServing, RELEASED, stillHolds } from "../../gate/index.ts";
import { frame } from "../../screening/index.ts";
import { placeFields } from "../fields.ts";
import { locate } from "../locate.ts";
import { defineOperation } from "../operation.ts";
import { itemsField } from "./arrivals.ts";
import { readOffer } from "./offer.ts";

type Checked = PortableLesson & { version?: number; project_id?: string | null };

export const lessonCheck = defineOperation({
  name: "lesson_check",
  summary: "Say of each released lesson whether its conditions still hold in a checkout. It changes nothing.",
  role: "reader",
  input: z.strictObject({
    ...placeFields,
    lessons: itemsField.optional().describe("Exported lessons, to check in place of the store's"),
  }),
  output: z.object({
    lessons: z.array(
      z.object({ id: z.string(), version: z.number().optional(), title: z.string(), ...holdingSchema.shape }),
    ),
  }),

  async handle(context, input) {
    const place = await locate(context, input, "read");
    const lessons = input.lessons?.map(given) ?? (await released(context, place.project?.id ?? null));
    const environment = await place.environment(
      lessons.flatMap(({ preconditions }) => keysOf(preconditions)),
    );
    return {
      lessons: lessons.map((lesson) => {
        const { id, version, title, project_id } = lesson;
        return { id, version, title, ...stillHolds(lesson, environment, project_id === null) };
      }),
    };
  },

  render({ lessons }) {
    const lines = lessons
      .filter(({ verdict }) => verdict !== "holds")
      .map(
        ({ id, verdict, title, reasons }) =>
          `${id}  ${verdict}  ${excerpt(title, 80)}: ${reasons.join("; ")}`,
      );
    const total = `Conditions hold for ${lessons.length - lines.length} of ${count(lessons.length, "lesson")}.`;
    return lines.length === 0 ? total : `${frame("the check of lessons", lines.join("\n"))}\n${total}`;
  },
});

async function released(context: Context, project_id: string | null): Promise<Checked[]> {
  const lessons = await context.store.lessons.list({ project_id, status: RELEASED });
  return lessons.filter((lesson) => isServing(context, lesson));
}

function given(item: unknown, index: number): Checked {
  const { id = `item ${index + 1}`, preconditions, ...content } = readOffer(item);
  return { ...content, id, preconditions: preconditions && acceptPreconditions(preconditions).preconditions };
}

import { z } from "zod";
import type { Context } from "../../core/context.ts";
import type { StoredLesson } from "../../core/records/stored-lesson.ts";
import { count } from "../../core/wording.ts";
import { expireDue, RELEASED } from "../../gate/index.ts";
import { frame } from "../../screening/index.ts";
import { projectFields } from "../fields.ts";
import { locate } from "../locate.ts";
import { defineOperation } from "../operation.ts";

const effectSchema = z.object({
  id: z.string(),
  title: z.string(),
  project: z.string().nullable(),
  released_at: z.string(),
  failures_before: z.number().describe("Sessions that hit its error before its release"),
  failures_since: z.number(),
});

export const lessonEffects = defineOperation({
  name: "lesson_effects",
  summary:
    "For each learned lesson in use, count the sessions that hit its error before its release and since.",
  role: "reader",
  input: z.strictObject({ limit: z.int().min(1).max(500).default(20), ...projectFields }),
  output: z.object({
    lessons: z.array(effectSchema).describe("Those with the most evidence first"),
    total: z.number(),
  }),
  command: { words: "effects" },

  async handle(context, { limit, ...whereabouts }) {
    await expireDue(context);
    const project_id = (await locate(context, whereabouts, "read")).project?.id;
    const learned = (await context.store.lessons.list({ project_id, status: RELEASED }))
      .filter(({ trigger }) => trigger?.signatures.length)
      .sort((a, b) => b.sources.length - a.sources.length);
    const lessons = [];
    for (const lesson of learned.slice(0, limit)) lessons.push(await effectOf(context, lesson, project_id));
    return { lessons, total: learned.length };
  },

  render({ lessons }) {
    const lines = lessons.map(
      (each) =>
        `${each.title}\n  ${count(each.failures_before, "session")} hit it before its release, ${each.failures_since} since`,
    );
    return lines.length === 0 ? "No learned lesson is in use." : frame("lessons", lines.join("\n"));
  },
});

async function effectOf(
  { store }: Context,
  lesson: StoredLesson,
  asked: string | undefined,
): Promise<z.infer<typeof effectSchema>> {
  const { id, title, project, project_id, sources } = lesson;
  const released_at = lesson.released_at ?? lesson.proposed_at;
  const cited = await store.cases.failuresAt(sources.flatMap(({ memory_id }) => memory_id ?? []));
  const topics = cited
    .filter(({ error }) => lesson.trigger?.signatures.includes(error.signature))
    .map(({ topic }) => topic);
  const failures = await store.cases.failures({ project_id: project_id ?? asked }, [...new Set(topics)]);
  const sessions = (since: boolean): number =>
    new Set(failures.filter(({ at }) => at > released_at === since).map(({ session_id }) => session_id)).size;
  return {
    id,
    title,
    project,
    released_at,
    failures_before: sessions(false),
    failures_since: sessions(true),
  };
}

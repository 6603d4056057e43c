import { z } from "zod";
import { cleanText } from "../../core/clean-text.ts";
import type { Context } from "../../core/context.ts";
import { digest } from "../../core/digest.ts";
import { parseInput } from "../../core/parse-input.ts";
import type { OfferedLesson } from "../../core/ports/store.ts";
import {
  contentOf,
  lessonContentSchema,
  type Source,
  sourceSchema,
} from "../../core/records/lesson-content.ts";
import { propose } from "./propose.ts";

/** From the least to the most wanted. A lesson that its own store has turned down or retired stays behind. */
const IN_USE = ["candidate", "canary", "active"];

const offerSchema = lessonContentSchema.extend({ sources: z.array(sourceSchema) });

/**
 * Proposes the version in use of each lesson from another store, unless this one has it. They come with the
 * least trusted origin, so no policy releases them. Returns how many now wait, and how many failed a check.
 */
export async function proposeOffered(
  context: Context,
  offered: readonly OfferedLesson[],
): Promise<{ candidates: number; rejected: number }> {
  const ranked = offered
    .filter(({ status }) => IN_USE.includes(status))
    .sort((a, b) => IN_USE.indexOf(a.status) - IN_USE.indexOf(b.status));
  const tally = { candidates: 0, rejected: 0 };
  for (const offer of new Map(ranked.map((version) => [version.id, version])).values()) {
    const { id, key, project_id } = offer;
    const said = read(offer);
    const content = contentOf(said);
    const namesake = await context.store.lessons.byKey(project_id, key);
    const known = await context.store.lessons.versions(namesake?.id ?? id);
    if (known.some(({ content_hash }) => content_hash === digest(content))) continue;

    const sources = await present(context, said.sources);
    // Under its old key it also stops the rules from deriving it again, from the same runs, and releasing that.
    const draft = { content, project_id, sources, origin: "model" as const, ...(!namesake && { key }) };
    const { lesson, created } = await propose(context, draft);
    if (created) tally[lesson.status === "rejected" ? "rejected" : "candidates"]++;
  }
  return tally;
}

function read({ id, content, sources }: OfferedLesson): z.output<typeof offerSchema> {
  const clean = (_: string, item: unknown): unknown => (typeof item === "string" ? cleanText(item) : item);
  const offer = { ...JSON.parse(content, clean), sources: JSON.parse(sources, clean) };
  return parseInput(offerSchema, offer, `lesson ${id} in the dump`);
}

/** Evidence that was retracted or erased before the export is missing, which is not the same as forged. */
async function present({ store }: Context, sources: Source[]): Promise<Source[]> {
  const kept: Source[] = [];
  for (const source of sources) {
    const { memory_id, session_id } = source;
    const [memory] = await (memory_id
      ? store.memories.get([memory_id])
      : store.memories.list({ session_id, limit: 1 }));
    if (memory?.state === "visible") kept.push(source);
  }
  return kept;
}

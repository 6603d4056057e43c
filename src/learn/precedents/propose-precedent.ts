import { wordPrecedent } from "../../advice/index.ts";
import { type Context, seenBy } from "../../core/context.ts";
import type { Precedent } from "../../core/records/precedent.ts";
import { excerpt } from "../../core/wording.ts";
import { type Proposal, propose } from "../../gate/index.ts";
import { groundLesson } from "./ground-lesson.ts";

/** Hands one precedent to the gate as a lesson: a playbook, or for a dead end a taboo. Its words are quoted, so it waits for review. */
export async function proposePrecedent(
  context: Context,
  precedent: Precedent,
  title?: string,
): Promise<Proposal> {
  const { sources, ...grounds } = await groundLesson(context.store, [precedent]);
  const isFix = precedent.ending === "fixed";
  const body = wordPrecedent(precedent).replace(/^Error: .*\n?/m, "");
  return propose(seenBy(context, precedent.user_id), {
    content: {
      kind: isFix ? "playbook" : "taboo",
      title: title ?? `${isFix ? "What ended" : "A dead end:"} "${excerpt(grounds.symptom, 60)}"`,
      ...grounds,
      body,
    },
    project_id: precedent.project_id,
    user_id: precedent.user_id,
    origin: "tool",
    sources,
    key: `precedent:${precedent.id}`,
  });
}

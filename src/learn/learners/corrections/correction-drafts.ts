import type { Context } from "../../../core/context.ts";
import { digest } from "../../../core/digest.ts";
import type { StoredMemory } from "../../../core/ports/memory-records.ts";
import { contentOf, type LessonDraft } from "../../../core/records/lesson-content.ts";
import { excerpt } from "../../../core/wording.ts";
import { keyOf } from "../../../memory/index.ts";
import { type Correction, correctionsIn } from "./corrections.ts";

/** How far a project's messages have been read, and those whose drafts may not have reached the gate. */
interface Progress {
  sequence: number;
  drafted: string[];
}

const PAGE = 1000;
const LONGEST_TITLE = 120;

/**
 * A `rule` lesson for each standing correction that a person made in the project since the last call. A draft is
 * offered again until its lesson cites it, so a crash before the gate loses nothing. A dry run writes nothing.
 */
export async function correctionDrafts(
  context: Context,
  project_id: string | null,
  { dry_run = false }: { dry_run?: boolean | undefined } = {},
): Promise<LessonDraft[]> {
  const { state, memories, lessons } = context.store;
  const name = `corrections.${project_id ?? "none"}`;
  const owner = { project_id: project_id ?? "", or_no_project: project_id === null };
  const before = (await state.get<Progress>(name)) ?? { sequence: 0, drafted: [] };
  const drafts = new Map<string, LessonDraft>();
  let { sequence } = before;

  let messages = await memories.get(before.drafted);
  do {
    for (const message of messages.filter(isSharedWord)) {
      for (const correction of correctionsIn(message.text)) {
        const draft = draftOf(message, correction);
        const lesson = await lessons.byKey(project_id, draft.key);
        if (lesson?.sources.some(({ session_id }) => session_id === message.session_id)) continue;
        // The first wording stays, so that a repeat is new evidence and not a new version.
        const content = lesson ? contentOf(lesson) : draft.content;
        if (!drafts.get(draft.key)?.sources.push(...draft.sources))
          drafts.set(draft.key, { ...draft, content });
      }
    }
    messages = await memories.list({ ...owner, kinds: ["episode"], after: sequence, limit: PAGE });
    sequence = messages.at(-1)?.sequence ?? sequence;
  } while (messages.length > 0);

  const drafted = [...drafts.values()].flatMap(({ sources }) =>
    sources.flatMap(({ memory_id }) => memory_id ?? []),
  );
  const hasMoved = sequence > before.sequence || before.drafted.length > 0;
  if (hasMoved && !dry_run) {
    await state.set(name, { sequence, drafted: [...new Set(drafted)] } satisfies Progress);
  }
  return [...drafts.values()];
}

/** A lesson reaches everyone in its project, so what one user said is left out. */
function isSharedWord({ origin, state, session_id, user_id }: StoredMemory): boolean {
  return origin === "person" && state === "visible" && session_id !== null && user_id === null;
}

function draftOf(message: StoredMemory, { rule, quote }: Correction): LessonDraft & { key: string } {
  return {
    key: `correction:${digest(keyOf(rule)).slice(0, 32)}`,
    content: { kind: "rule", title: excerpt(rule, LONGEST_TITLE), body: rule },
    project_id: message.project_id,
    origin: "rule",
    sources: [{ session_id: message.session_id ?? "", memory_id: message.id, shows: "statement", quote }],
  };
}

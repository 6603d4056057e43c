import type { Context } from "../../core/context.ts";
import type { Source } from "../../core/records/lesson-content.ts";
import type { StoredLesson } from "../../core/records/stored-lesson.ts";

/** Those of `sources` that none of the versions cites yet, each once. */
export function freshSources(sources: readonly Source[], versions: readonly StoredLesson[]): Source[] {
  const seen = new Set(versions.flatMap((version) => version.sources.map(identityOf)));
  return sources.filter((source) => !seen.has(identityOf(source)) && seen.add(identityOf(source)));
}

/** Sources as a lesson keeps them. Every project can read a shared lesson, so it quotes none of them. */
export function keptSources(sources: readonly Source[], projectId: string | null): Source[] {
  return sources.map(({ quote, ...source }) =>
    projectId === null || quote === undefined ? source : { ...source, quote },
  );
}

/** Records what a lesson rests on, for retraction and erasure to walk: each cited memory, and each session. */
export function tieToSources(
  { store }: Context,
  lessonId: string,
  sources: readonly Source[],
): Promise<void> {
  const ids = new Set(sources.flatMap(({ session_id, memory_id }) => [session_id, memory_id ?? session_id]));
  return store.derivations.add([...ids].map((source_id) => ({ derived_id: lessonId, source_id })));
}

function identityOf({ session_id, memory_id }: Source): string {
  return JSON.stringify([session_id, memory_id]);
}

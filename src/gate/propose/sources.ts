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

/** Says whose each source is, so that a lesson which is everyone's shows a user's evidence to that user alone. */
export async function withOwners({ store }: Context, sources: readonly Source[]): Promise<Source[]> {
  const cited = await store.memories.get(sources.flatMap(({ memory_id }) => memory_id ?? []));
  const owners = new Map(cited.map(({ id, user_id }) => [id, user_id]));
  const marked: Source[] = [];
  for (const source of sources) {
    const { session_id, memory_id } = source;
    const user_id =
      memory_id === undefined
        ? (await store.erasures.holdings({ session_id })).find((each) => each.user_id !== null)?.user_id
        : owners.get(memory_id);
    marked.push(user_id ? { ...source, user_id } : source);
  }
  return marked;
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

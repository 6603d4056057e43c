import type { Context } from "../../core/context.ts";
import type { StoredMemory } from "../../core/ports/memory-records.ts";
import { withoutFrames } from "../../screening/index.ts";
import { isAsserted, termsOf } from "../../text/index.ts";
import { ownProse } from "../facts/own-prose.ts";
import { recallMemories } from "../recall/recall.ts";

export interface SimilarStatement {
  source: StoredMemory;
  sentence: string;
  /** The share of the two sentences' terms that both have. */
  overlap: number;
  /** It says the same: nearly the same terms, with the same figures, and both deny or neither does. */
  same: boolean;
}

const SAME_OVERLAP = 0.75;
const DENIAL = /\b(?:not|cannot|no|never|without)\b|n['’]t\b/i;

/** The sentences most like this one among the episodes of its project and user, the closest first. */
export async function similarStatements(
  context: Context,
  { source, sentence }: { source: Pick<StoredMemory, "id" | "project_id" | "user_id">; sentence: string },
  limit: number,
): Promise<SimilarStatement[]> {
  const { project_id, user_id } = source;
  const filter = { project_id: project_id ?? undefined, user_id: user_id ?? undefined };
  const byKeywords = { ...context, embedder: undefined, reranker: undefined };
  const episodes = await recallMemories(byKeywords, { query: sentence, filter, limit, kinds: ["episode"] });
  const terms = new Set(termsOf(sentence));
  return episodes
    .filter((other) => other.id !== source.id && other.origin !== "tool")
    .filter((other) => other.project_id === project_id && other.user_id === user_id)
    .flatMap((other) =>
      ownProse(withoutFrames(other.text))
        .filter(isAsserted)
        .map((said) => ({ source: other, sentence: said, ...compare(sentence, terms, said) })),
    )
    .filter(({ overlap }) => overlap > 0)
    .sort((a, b) => b.overlap - a.overlap);
}

function compare(sentence: string, terms: Set<string>, other: string): { overlap: number; same: boolean } {
  const others = new Set(termsOf(other));
  const [lacking, extra] = [
    [...terms].filter((term) => !others.has(term)),
    [...others].filter((term) => !terms.has(term)),
  ];
  const overlap = (terms.size - lacking.length) / (terms.size + extra.length || 1);
  // One word swapped for another is how two statements disagree, however much else they share.
  const swapped = lacking.length > 0 && extra.length > 0;
  const figures = [...lacking, ...extra].some((term) => /\d/.test(term));
  return {
    overlap,
    same: overlap >= SAME_OVERLAP && !swapped && !figures && DENIAL.test(sentence) === DENIAL.test(other),
  };
}

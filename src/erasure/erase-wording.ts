import type { Store } from "../core/ports/store.ts";
import { contentOf } from "../core/records/lesson-content.ts";
import type { StoredLesson } from "../core/records/stored-lesson.ts";
import { termsIn } from "../text/index.ts";
import { idsOf } from "./reach.ts";

/** A memory or a run that a lesson may have taken words from. */
interface Witness {
  id: string;
  terms: string[];
  /** A visible memory, of which the learner's cases tell whether it shaped a lesson. */
  traceable: boolean;
}

/** Finds the lessons that have a word which erased evidence has, and the evidence that stays doesn't. */
export class WordingTest {
  private readonly store: Store;
  private readonly erased: ReadonlySet<string>;
  private readonly read = new Map<string, Witness[]>();

  constructor(store: Store, erased: ReadonlySet<string>) {
    this.store = store;
    this.erased = erased;
  }

  /** `shaping` are the steps that the learner read for the lesson, cited or not. */
  async owes(
    lessonId: string,
    versions: readonly StoredLesson[],
    shaping: readonly string[],
  ): Promise<boolean> {
    const ties = (await this.store.derivations.sourcesOf([lessonId])).map((link) => link.source_id);
    const drawnOn = new Set([...ties, ...shaping, ...(await this.fixSteps([...ties, ...shaping]))]);
    const witnesses: Witness[][] = [];
    for (const id of drawnOn) witnesses.push(await this.witnessesOf(id));
    const going = witnesses.flat().filter(({ id }) => this.erased.has(id));
    const staying = termSet(witnesses.flat().filter(({ id }) => !this.erased.has(id)));
    // A person or a model can have read anything in a session. The rules read only the steps of their cases.
    const readByAnyone = termSet(going);
    const readByRules = termSet(going.filter(({ id, traceable }) => !traceable || drawnOn.has(id)));

    return versions.some((version) => {
      const suspect = version.origin === "rule" ? readByRules : readByAnyone;
      // A lesson on a kind of task quotes the tasks, which are no steps.
      const quoted = termsIn(version.trigger?.tasks).filter((term) => readByAnyone.has(term));
      const owed = [...ownTerms(version).filter((term) => suspect.has(term)), ...quoted];
      return owed.some((term) => !staying.has(term));
    });
  }

  /** A fix may take several steps, of which a lesson cites the last. */
  private async fixSteps(cited: readonly string[]): Promise<string[]> {
    const failures = await this.store.cases.failuresAt(cited);
    return failures.flatMap(({ fix }) => fix?.parts ?? []).flatMap(({ memory_id }) => memory_id ?? []);
  }

  /** `sourceId` names a memory or a session. */
  private async witnessesOf(sourceId: string): Promise<Witness[]> {
    const known = this.read.get(sourceId);
    if (known) return known;
    const holdings = await this.store.erasures.holdings({ session_id: sourceId });
    const memories = await this.store.memories.get([sourceId, ...idsOf(holdings, "memory")]);
    const runs = await this.store.runs.get(idsOf(holdings, "run"));
    const witnesses = [
      ...memories.map(({ id, state, text, speaker, user_id }) => ({
        id,
        terms: termsIn([text, speaker, user_id]),
        traceable: state === "visible",
      })),
      ...runs.map(({ id, task_class, approach, environment }) => ({
        id,
        terms: termsIn([task_class, approach, Object.entries(environment)]),
        traceable: false,
      })),
    ];
    this.read.set(sourceId, witnesses);
    return witnesses;
  }
}

/** Its project's name is no word of its evidence, even where that mentions it. */
function ownTerms(version: StoredLesson): string[] {
  const { kind, ...content } = contentOf(version);
  const typical = content.preconditions?.typical_env;
  const keys = typeof typical === "object" ? Object.keys(typical) : [];
  const quotes = version.checks.security.findings.map(({ quote }) => quote);
  const given = new Set(termsIn(version.project));
  return termsIn([content, keys, quotes]).filter((term) => !given.has(term));
}

function termSet(witnesses: readonly Witness[]): Set<string> {
  return new Set(witnesses.flatMap(({ terms }) => terms));
}

import type { Context } from "../../../core/context.ts";
import type { Failure, Situated, Success } from "../../../core/records/case.ts";
import { groupBy, RECURRING, sessionsOf, situate } from "../../../memory/index.ts";

/** All that one project's runs show about one error. */
export interface TopicEvidence {
  project_id: string | null;
  topic: string;
  failures: Situated<Failure>[];
  /** Of the programs that failed, and of those in their fixes. */
  successes: Success[];
}

/** The evidence on each of `wanted` that recurs in the project. */
export async function topicEvidence(
  context: Context,
  project_id: string | null,
  wanted: readonly string[],
): Promise<TopicEvidence[]> {
  const { cases } = context.store;
  const failures = await cases.failures({ project_id }, wanted);
  const recurring = [...groupBy(failures, ({ topic }) => [topic])].filter(
    ([, alike]) => sessionsOf(alike) >= RECURRING,
  );
  const successes = await cases.successes(
    { project_id },
    programsOf(recurring.flatMap(([, alike]) => alike)),
  );

  const topics: TopicEvidence[] = [];
  for (const [topic, alike] of recurring) {
    const involved = new Set(programsOf(alike));
    const relevant = successes.filter(({ program }) => involved.has(program));
    topics.push({ project_id, topic, failures: await situate(context, alike), successes: relevant });
  }
  return topics;
}

export function programsOf(failures: readonly Failure[]): string[] {
  const inFixes = failures.flatMap(
    ({ fix }) => fix?.parts.flatMap(({ pattern }) => pattern?.program ?? []) ?? [],
  );
  return [...new Set([...failures.map(({ program }) => program), ...inFixes])];
}

import { matchCall } from "../../advice/index.ts";
import { keysOf } from "../../conditions/index.ts";
import type { Context } from "../../core/context.ts";
import type { Failure, Situated } from "../../core/records/case.ts";
import type { EvaluationCase } from "../../core/records/lesson.ts";
import type { LessonDraft, Trigger } from "../../core/records/lesson-content.ts";
import {
  absentFacts,
  areFlukes,
  beforeTheFix,
  common,
  lackingUnlisted,
  situate,
  triedInVain,
  unaided,
} from "../../memory/index.ts";
import { citedCases } from "./cited-cases.ts";
import { verdictCases } from "./verdict-cases.ts";

/** Calls that the lesson doesn't match prove little, so only the newest so many are kept. */
const MOST_BYSTANDERS = 30;

/**
 * The recorded moments that a draft must answer, then those at which it must stay silent: where its call worked
 * unaided, or its fix didn't. Exceptions in at most a tenth of the sessions are flukes, and are left out.
 */
export async function evaluationCases(context: Context, draft: LessonDraft): Promise<EvaluationCase[]> {
  const { trigger } = draft.content;
  if (trigger?.tasks) return verdictCases(context, draft);
  const cited = await context.store.cases.failuresAt(
    draft.sources.flatMap(({ memory_id }) => memory_id ?? []),
  );
  const sources = await situate(
    context,
    cited.filter(({ error }) => trigger?.signatures.includes(error.signature)),
  );
  if (!trigger) return citedCases(context, draft);
  if (sources.length === 0) {
    const worked = await whereTheCallWorked(context, draft, trigger, draft.sources, {});
    return [...(await citedCases(context, draft)), ...worked];
  }

  const absent = absentFacts(sources);
  const topics = [...new Set(sources.map(({ topic }) => topic))];
  const failures = await context.store.cases.failures({ project_id: draft.project_id ?? undefined }, topics);
  const asCase = (expect: EvaluationCase["expect"], failure: Situated<Failure>): EvaluationCase => ({
    expect,
    query: failure.error.line,
    environment: {
      ...lackingUnlisted(beforeTheFix(failure), keysOf(draft.content.preconditions)),
      ...absent,
    },
    session_id: failure.session_id,
    memory_id: failure.memory_id,
  });
  return [
    ...sources.map((failure) => asCase("fire", failure)),
    ...(await whereTheCallWorked(context, draft, trigger, failures, absent)),
    ...(await situate(context, whereTheFixFailed(sources, failures))).map((failure) =>
      asCase("silent", failure),
    ),
  ];
}

async function whereTheCallWorked(
  context: Context,
  { content, project_id }: LessonDraft,
  { calls, preparations = [] }: Trigger,
  failures: readonly { session_id: string }[],
  absent: EvaluationCase["environment"],
): Promise<EvaluationCase[]> {
  if (calls.length === 0) return [];
  const programs = [...new Set([...calls, ...preparations].map(({ program }) => program))];
  const successes = await context.store.cases.successes({ project_id: project_id ?? undefined }, programs);
  const against = unaided(successes, preparations).filter(({ call }) => matchCall(content, call));
  const bystanders = successes.filter(({ call }) => !matchCall(content, call)).slice(-MOST_BYSTANDERS);
  const chosen = await situate(context, [...(areFlukes(against, failures) ? [] : against), ...bystanders]);
  // A call that needs a tool or a module, and worked, shows that it was there.
  const present = Object.fromEntries(Object.keys(absent).map((key) => [key, true]));
  return chosen.map(({ call, environment, session_id, memory_id }) => ({
    expect: "silent",
    call,
    environment: { ...(matchCall(content, call) ? present : absent), ...environment },
    session_id,
    memory_id,
  }));
}

function whereTheFixFailed(sources: readonly Failure[], failures: readonly Failure[]): Failure[] {
  const keys = common(sources.map(({ fix }) => fix?.parts.map(({ key }) => key) ?? []));
  const unfixed = triedInVain(
    keys.map((key) => ({ key })),
    sources,
    failures,
  );
  return areFlukes(unfixed, sources) ? [] : unfixed;
}

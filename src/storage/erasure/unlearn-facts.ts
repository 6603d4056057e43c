import { mergeEnvironments } from "../../conditions/facts.ts";
import type { Context } from "../../core/context.ts";
import { canonicalJson } from "../../core/digest.ts";
import type { Environment } from "../../core/records/environment.ts";
import { rememberFacts } from "../project-facts.ts";

/** What an erased run or lesson said of its project's environment. */
export interface Revelation {
  project_id: string | null;
  environment: Environment;
}

/** Takes what erased records revealed out of a project's last known facts. Its other runs say what stands instead. */
export async function unlearnFacts(
  context: Context,
  project_id: string,
  erased: readonly Revelation[],
): Promise<void> {
  const { projects, runs } = context.store;
  const revealed = new Set(
    erased
      .filter((each) => each.project_id === project_id)
      .flatMap(({ environment }) => Object.keys(mergeEnvironments(environment))),
  );
  if (revealed.size === 0) return;

  await context.store.lock(`project-facts:${project_id}`);
  const known = Object.entries(await projects.facts(project_id));
  const kept = known.filter(([key]) => !revealed.has(key));
  if (kept.length === known.length) return;
  await projects.setFacts(project_id, Object.fromEntries(kept));

  const remaining = await runs.changedSince(0, { project_id });
  remaining.sort((a, b) => a.started_at.localeCompare(b.started_at));
  const newestOfEach = new Map(remaining.map((run) => [canonicalJson(run.environment), run]));
  for (const { environment, started_at } of newestOfEach.values()) {
    await rememberFacts(context, { id: project_id }, environment, started_at);
  }
}

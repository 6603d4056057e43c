import { familyOf, isDetectable, mergeEnvironments } from "../../conditions/index.ts";
import { isFuture } from "../../core/clock.ts";
import { type Context, inTransaction } from "../../core/context.ts";
import type { StoreReader } from "../../core/ports/store.ts";
import type { Environment } from "../../core/records/environment.ts";
import type { Viewer } from "../../core/records/owner.ts";
import type { KnownFacts, Project } from "../../core/records/project.ts";

/** Keeps what a run revealed of its project. The newest observation of a key wins, in whatever order they come. */
export async function rememberFacts(
  context: Context,
  project: Pick<Project, "id"> | null,
  environment: Environment,
  observedAt: string | Date,
): Promise<void> {
  // What a wrong clock dated in the future only fills gaps.
  const believed = (at: string): string => (isFuture(at, context.now()) ? new Date(0).toISOString() : at);
  const observed_at = believed(new Date(observedAt).toISOString());
  const facts = Object.entries(mergeEnvironments(environment)).filter(([key]) => familyOf(key) !== "project");
  if (!project || facts.length === 0) return;

  await inTransaction(context, async ({ store }) => {
    await store.lock(`project-facts:${project.id}`);
    const known = new Map(Object.entries(await store.projects.facts(project.id)));
    for (const fact of known.values()) fact.observed_at = believed(fact.observed_at);
    for (const [key, value] of facts) {
      if ((known.get(key)?.observed_at ?? "") <= observed_at) known.set(key, { value, observed_at });
    }
    await store.projects.setFacts(project.id, withoutOutdated(known));
  });
}

/**
 * The part of a caller's environment that everyone may know. What detection supplies describes the project, while a
 * key that a user's application made up, such as `plan`, may describe that user.
 */
export function commonFacts(user: Viewer, environment: Environment): Environment {
  if (typeof user !== "string") return environment;
  return Object.fromEntries(
    Object.entries(mergeEnvironments(environment)).filter(([key]) => isDetectable(key)),
  );
}

/** The rest of it, as the viewer's newest run in the project showed it. */
export async function ownFacts({ store }: Context, project: Pick<Project, "id">): Promise<Environment> {
  if (typeof store.viewer !== "string") return {};
  const run = await store.runs.newest({ project_id: project.id, user_id: store.viewer });
  return Object.fromEntries(
    Object.entries(mergeEnvironments(run?.environment)).filter(([key]) => !isDetectable(key)),
  );
}

/** The project's environment as its recorded runs last showed it. */
export async function lastKnownFacts(
  { store }: { store: StoreReader },
  project: Pick<Project, "id">,
): Promise<Environment> {
  const known = await store.projects.facts(project.id);
  return Object.fromEntries(Object.entries(known).map(([key, { value }]) => [key, value]));
}

/** A run that listed every dependency (`"dep.*": null`) outdates the ones that only earlier runs had. */
function withoutOutdated(known: Map<string, KnownFacts[string]>): KnownFacts {
  return Object.fromEntries(
    [...known].filter(([key, { observed_at }]) => {
      const listing = known.get(`${familyOf(key)}.*`);
      return listing?.value !== null || listing.observed_at <= observed_at;
    }),
  );
}

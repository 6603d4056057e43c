import type { Context } from "../../core/context.ts";
import type { Exposure } from "../../core/records/exposure.ts";
import type { StoredLesson } from "../../core/records/stored-lesson.ts";
import type { Use } from "./decay.ts";

const MOST_USES = 1000;

/** The latest sessions that followed this release and said how it went, in the order reported. */
export async function usesOf({ store }: Context, { release_id }: StoredLesson): Promise<Use[]> {
  const reported =
    release_id === null ? [] : await store.exposures.list({ release_id, reported: true, limit: MOST_USES });
  return reported
    .filter(isUse)
    .sort((a, b) => (a.position ?? 0) - (b.position ?? 0))
    .map(({ reported_at, at, outcome, environment }) => ({
      at: reported_at ?? at,
      succeeded: outcome === "succeeded",
      environment,
    }));
}

function isUse({ followed, outcome }: Exposure): boolean {
  return followed === true && outcome !== "outage";
}

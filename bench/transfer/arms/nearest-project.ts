import { detectEnvironment } from "../../../src/adapters/environment/detect-environment.ts";
import type { Memory } from "../memory.ts";
import type { Embed } from "./embedding.ts";
import { bySimilarity } from "./similarity.ts";

/** How much a project's likeness counts beside the cosine. Of 0.1, 0.25, 0.5 and 1, it wastes least on the development families. */
const WEIGHT = 0.5;

/**
 * Similarity that is also given the facts that Hardwon detects, and prefers the lessons of the project that is most
 * like this one. It shows what those facts are worth without conditions.
 */
export function byNearestProject(embed: Embed): Memory {
  const facts = new Map<string, Set<string>>();
  const factsOf = async ({ project, cwd }: { project: string; cwd: string }): Promise<Set<string>> => {
    const known = facts.get(project) ?? (await detect(cwd));
    facts.set(project, known);
    return known;
  };
  const similarity = bySimilarity(embed, async ({ projects }, session) => {
    const here = await factsOf(session);
    return WEIGHT * Math.max(0, ...projects.map((name) => likeness(here, facts.get(name) ?? new Set())));
  });
  return {
    ...similarity,
    async train(trajectories, lessons) {
      for (const trajectory of trajectories) await factsOf(trajectory);
      await similarity.train(trajectories, lessons);
    },
  };
}

/** Each fact as text, a version by its major number. The machine's facts are the same everywhere, and are left out. */
async function detect(cwd: string): Promise<Set<string>> {
  const { environment } = await detectEnvironment(cwd);
  const own = Object.entries(environment).filter(
    ([key, value]) => value !== null && !/^(?:tool\.|(?:os|arch|shell|ci)$)/.test(key),
  );
  return new Set(own.flatMap(([key, value]) => [key, `${key}=${String(value).split(".")[0]}`]));
}

function likeness(one: ReadonlySet<string>, other: ReadonlySet<string>): number {
  const shared = [...one].filter((fact) => other.has(fact)).length;
  return shared / (one.size + other.size - shared || 1);
}

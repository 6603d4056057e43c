import type { LeanStore } from "../../../adapters/db/lean/lean-store.ts";
import { detectKeys } from "../../../adapters/environment/detect-environment.ts";
import { mergeEnvironments } from "../../../conditions/facts.ts";
import { PROJECT_ALIASES } from "../../../conditions/keys.ts";
import { matchProjects } from "../../../conditions/match-project.ts";
import { aliasesOf, nameOf, otherNames } from "../../../conditions/project-aliases.ts";
import type { Environment } from "../../../core/records/environment.ts";
import type { KnownFacts, Project, ProjectIdentity } from "../../../core/records/project.ts";
import type { Knowledge } from "../../../experience/briefing/knowledge.ts";
import type { HookSettings } from "../job.ts";
import { lessonsNear } from "./call-index.ts";

export interface Whereabouts {
  session_id: string;
  cwd: string;
  identity: ProjectIdentity;
}

/** What `storedKnowledge` gives, without the time that loading the full path takes. */
export function leanKnowledge(
  store: LeanStore,
  { session_id, cwd, identity }: Whereabouts,
  settings: HookSettings,
): Knowledge {
  const { id, facts, ...named } = projectOf(store, identity);
  const now = new Date().toISOString();
  const policy = settings.policy === "team" ? "team" : (store.policy() ?? "solo");
  return {
    audience: { session_id, policy, exploration_share: settings.exploration_share ?? 0 },
    marks: async () => store.marks(),
    deviations: async () => store.deviations(session_id),
    openItems: async (limit) => store.openItems(id, limit),
    changes: async (handles) => store.changes(id, handles),

    async lessons(call) {
      if (!call) return store.released(id, now);
      const load = (hashes: readonly string[]): ReturnType<LeanStore["released"]> =>
        hashes.length === 0 ? [] : store.released(id, now, hashes);
      return load(lessonsNear(call, { name: `${id}`, hashes: store.releasedHashes(id, now), load }));
    },

    async environment(keys) {
      const lastKnown = Object.fromEntries(Object.entries(facts).map(([key, { value }]) => [key, value]));
      return mergeEnvironments(lastKnown, (await detectKeys(cwd, keys)).environment, namesOf(named));
    },
  };
}

type Names = Omit<Project, "id">;

/** A project that is not stored yet has no id, and so only the shared lessons. */
function projectOf(
  store: LeanStore,
  identity: ProjectIdentity,
): Names & { id: string | null; facts: KnownFacts } {
  const all = aliasesOf(identity);
  const { folder, ...lasting } = all;
  const own = Object.values(lasting).filter((alias) => alias !== undefined);
  const known = store.projects(folder ? [...own, folder] : own);
  const [surest] = matchProjects(all, known);
  const stored = known.find((project) => project === surest);
  return {
    id: stored?.id ?? null,
    facts: stored?.facts ?? {},
    name: stored?.name ?? `${nameOf(identity)}`,
    aliases: [...new Set([...(stored?.aliases ?? []), ...own])],
  };
}

function namesOf(names: Names): Environment {
  const aliases = otherNames({ ...names, id: "" });
  return { project: names.name, ...(aliases.length > 0 && { [PROJECT_ALIASES]: aliases }) };
}

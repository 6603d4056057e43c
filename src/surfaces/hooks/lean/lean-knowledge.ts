import type { LeanStore } from "../../../adapters/db/sqlite/lean-store.ts";
import { detectKeys } from "../../../adapters/environment/detect-environment.ts";
import type { Knowledge } from "../../../advice/index.ts";
import {
  aliasesOf,
  matchProjects,
  mergeEnvironments,
  nameOf,
  otherNames,
  PROJECT_ALIASES,
} from "../../../conditions/index.ts";
import type { Environment } from "../../../core/records/environment.ts";
import type { KnownFacts, Project, ProjectIdentity } from "../../../core/records/project.ts";
import type { NoteOf, SessionNote } from "../../../core/records/session-note.ts";
import type { HookSettings } from "../job.ts";
import { type Indexed, lessonsNear } from "./lesson-index.ts";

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
  notes: readonly SessionNote[] = [],
): Knowledge {
  const { id, facts, ...named } = projectOf(store, identity);
  const now = new Date().toISOString();
  const policy = settings.policy === "team" ? "team" : (store.policy() ?? "solo");

  return {
    audience: { session_id, policy, exploration_share: settings.exploration_share ?? 0 },
    session: async (type) => notes.filter((note): note is NoteOf<typeof type> => note.type === type),
    history: store.history(id),
    marks: async () => store.marks(),
    deviations: async () => store.deviations(session_id),
    openItems: async (limit) => store.openItems(id, limit),
    offersPrecedents: async () => id !== null && store.offersPrecedents(id),
    precedents: async (cues) => (id === null ? [] : store.precedents(id, cues)),
    changes: async (handles) => store.changes(id, handles),

    async lessons(probe) {
      if (!probe) return store.released(id, now);
      const lessons = releasedIn(store, id, now);
      return lessons.load(lessonsNear(probe, lessons));
    },

    async environment(keys) {
      const lastKnown = Object.fromEntries(Object.entries(facts).map(([key, { value }]) => [key, value]));
      return mergeEnvironments(lastKnown, (await detectKeys(cwd, keys)).environment, namesOf(named));
    },
  };
}

export function indexedLessons(store: LeanStore, identity: ProjectIdentity): Indexed {
  return releasedIn(store, projectOf(store, identity).id, new Date().toISOString());
}

function releasedIn(store: LeanStore, project: string | null, now: string): Indexed {
  return {
    name: `${project}`,
    hashes: store.releasedHashes(project, now),
    load: (hashes) => (hashes.length === 0 ? [] : store.released(project, now, hashes)),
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

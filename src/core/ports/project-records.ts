import type { KnownFacts, Project } from "../records/project.ts";

export interface ProjectRecords {
  get(id: string): Promise<Project | undefined>;
  /** In order of name. */
  list(): Promise<Project[]>;
  /** The projects that have any of `aliases`. Of those that share one, the last to claim it comes first. */
  byAliases(aliases: string[]): Promise<Project[]>;
  /** The projects with a remote, name or path that ends in `/segment`, which is in lower case. */
  byLastSegment(segment: string): Promise<Project[]>;
  create(project: Project): Promise<void>;
  rename(id: string, name: string): Promise<void>;
  /** Gives the project these aliases, ahead of any other project that has them. */
  claim(id: string, aliases: string[]): Promise<void>;
  facts(id: string): Promise<KnownFacts>;
  setFacts(id: string, facts: KnownFacts): Promise<void>;
}

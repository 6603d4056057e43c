import type { Project } from "../records/project.ts";

export interface ProjectRecords {
  byAlias(alias: string): Promise<Project | undefined>;
  create(project: Project): Promise<void>;
}

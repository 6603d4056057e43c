import type { ProjectRecords } from "../../../core/ports/project-records.ts";
import type { Project } from "../../../core/records/project.ts";
import { type Stamped, stamp } from "../sql-scope.ts";
import { SqlRecords } from "./sql-records.ts";

export interface ProjectTables {
  projects: Stamped & { id: string; name: string };
  project_aliases: Stamped & { alias: string; project_id: string };
}

export class SqlProjectRecords extends SqlRecords implements ProjectRecords {
  async byAlias(alias: string): Promise<Project | undefined> {
    const rows = await this.scope.db
      .selectFrom("project_aliases as asked")
      .innerJoin("projects", "projects.id", "asked.project_id")
      .innerJoin("project_aliases as known", "known.project_id", "projects.id")
      .select(["projects.id", "projects.name", "known.alias"])
      .where("asked.tenant", "=", this.scope.tenant)
      .where("asked.alias", "=", alias)
      .execute();
    return rows[0] && { id: rows[0].id, name: rows[0].name, aliases: rows.map((row) => row.alias) };
  }

  async create({ id, name, aliases }: Project): Promise<void> {
    const { db } = this.scope;
    await db
      .insertInto("projects")
      .values({ ...stamp(this.scope), id, name })
      .execute();
    await db
      .insertInto("project_aliases")
      .values(aliases.map((alias) => ({ ...stamp(this.scope), alias, project_id: id })))
      .execute();
  }
}

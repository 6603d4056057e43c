import type { ProjectRecords } from "../../../core/ports/store.ts";
import type { KnownFacts, Project } from "../../../core/records/project.ts";
import { moveProject } from "../move-project.ts";
import { SqlRecords, stamp } from "../sql-scope.ts";

export class SqlProjectRecords extends SqlRecords implements ProjectRecords {
  async get(id: string): Promise<Project | undefined> {
    return asProjects(await this.withAliases().where("projects.id", "=", id).execute())[0];
  }

  async list(): Promise<Project[]> {
    return asProjects(await this.withAliases().orderBy("name").execute());
  }

  private withAliases() {
    return this.scope.db
      .selectFrom("projects")
      .innerJoin("project_aliases", "project_aliases.project_id", "projects.id")
      .select(["id", "name", "alias"])
      .where("projects.tenant", "=", this.scope.tenant);
  }

  byAliases(aliases: string[]): Promise<Project[]> {
    return this.having("alias", aliases);
  }

  byLastSegment(segment: string): Promise<Project[]> {
    return this.having("last_segment", [segment]);
  }

  async create({ id, name, aliases }: Project): Promise<void> {
    await this.scope.db
      .insertInto("projects")
      .values({ ...stamp(this.scope), id, name, facts: "{}" })
      .execute();
    await this.claim(id, aliases);
  }

  rename(id: string, name: string): Promise<void> {
    return this.update(id, { name });
  }

  async claim(id: string, aliases: string[]): Promise<void> {
    const { db, tenant } = this.scope;
    for (const alias of aliases) {
      const last = await db
        .selectFrom("project_aliases")
        .select(({ fn }) => fn.max("claim").as("claim"))
        .where("tenant", "=", tenant)
        .where("alias", "=", alias)
        .executeTakeFirst();
      const claim = Number(last?.claim ?? 0) + 1;
      const last_segment = alias.slice(alias.lastIndexOf("/") + 1).toLowerCase();
      await db
        .insertInto("project_aliases")
        .values({ ...stamp(this.scope), alias, project_id: id, last_segment, claim })
        .onConflict((conflict) => conflict.columns(["tenant", "alias", "project_id"]).doUpdateSet({ claim }))
        .execute();
    }
  }

  move(from: string, into: string): Promise<Record<string, number>> {
    return moveProject(this.scope, from, into);
  }

  async facts(id: string): Promise<KnownFacts> {
    const row = await this.scope.db
      .selectFrom("projects")
      .select("facts")
      .where("tenant", "=", this.scope.tenant)
      .where("id", "=", id)
      .executeTakeFirst();
    return JSON.parse(row?.facts ?? "{}");
  }

  setFacts(id: string, facts: KnownFacts): Promise<void> {
    return this.update(id, { facts: JSON.stringify(facts) });
  }

  private async update(id: string, changes: { name: string } | { facts: string }): Promise<void> {
    await this.scope.db
      .updateTable("projects")
      .set(changes)
      .where("tenant", "=", this.scope.tenant)
      .where("id", "=", id)
      .execute();
  }

  private async having(column: "alias" | "last_segment", values: string[]): Promise<Project[]> {
    if (values.length === 0) return [];
    const rows = await this.scope.db
      .selectFrom("project_aliases as asked")
      .innerJoin("projects", "projects.id", "asked.project_id")
      .innerJoin("project_aliases as known", "known.project_id", "projects.id")
      .select(["projects.id", "projects.name", "known.alias"])
      .where("asked.tenant", "=", this.scope.tenant)
      .where(`asked.${column}`, "in", values)
      .orderBy("asked.claim", "desc")
      .orderBy("projects.id")
      .execute();
    return asProjects(rows);
  }
}

function asProjects(rows: { id: string; name: string; alias: string }[]): Project[] {
  const projects = new Map<string, { name: string; aliases: Set<string> }>();
  for (const { id, name, alias } of rows) {
    projects.set(id, { name, aliases: (projects.get(id)?.aliases ?? new Set<string>()).add(alias) });
  }
  return [...projects].map(([id, { name, aliases }]) => ({ id, name, aliases: [...aliases].sort() }));
}

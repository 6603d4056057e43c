import { type Selectable, sql } from "kysely";
import type { ExposureFilter, ExposureRecords, ProblemFilter } from "../../../core/ports/lesson-records.ts";
import type { Exposure, Problem } from "../../../core/records/exposure.ts";
import { inSight, SqlRecords, stamp } from "../sql-scope.ts";
import type { ExposureRow, ProblemRow } from "../tables.ts";

export class SqlExposureRecords extends SqlRecords implements ExposureRecords {
  async save({ position, ...exposure }: Exposure): Promise<void> {
    const row = {
      ...exposure,
      anonymous: Number(exposure.anonymous),
      randomised: Number(exposure.randomised),
      verified: Number(exposure.verified),
      followed: toFlag(exposure.followed),
      environment: JSON.stringify(exposure.environment),
      outcome_position: position,
    };
    const user_id = this.scope.viewer ?? null;
    // Users who give the same session id share its exposure. It is then the one's who wrote its note.
    const owner = sql<string | null>`case when exposures.note is not distinct from excluded.note
      then exposures.user_id else coalesce(excluded.user_id, exposures.user_id) end`;
    await this.scope.db
      .insertInto("exposures")
      .values({ ...stamp(this.scope), user_id, ...row })
      .onConflict((conflict) =>
        conflict.columns(["tenant", "release_id", "session_id"]).doUpdateSet({ ...row, user_id: owner }),
      )
      .execute();
  }

  async adopt(exposure: Exposure, session_id: string): Promise<void> {
    await this.scope.db
      .updateTable("exposures")
      .set({ session_id, anonymous: 0 })
      .where("tenant", "=", this.scope.tenant)
      .where("release_id", "=", exposure.release_id)
      .where("session_id", "=", exposure.session_id)
      .execute();
  }

  async list(filter: ExposureFilter): Promise<Exposure[]> {
    let query = this.matching(filter).selectAll().orderBy("sequence", "desc");
    if (filter.limit !== undefined) query = query.limit(filter.limit);
    return (await query.execute()).reverse().map(toExposure);
  }

  async count(filter: ExposureFilter): Promise<number> {
    const { total } = await this.matching(filter)
      .select(({ fn }) => fn.countAll().as("total"))
      .executeTakeFirstOrThrow();
    return Number(total);
  }

  async lastPosition(release_id: string): Promise<number> {
    const { last } = await this.matching({ release_id })
      .select(({ fn }) => fn.max("outcome_position").as("last"))
      .executeTakeFirstOrThrow();
    return Number(last ?? 0);
  }

  async addProblem(problem: Problem): Promise<void> {
    await this.scope.db
      .insertInto("problems")
      .values({
        ...stamp(this.scope),
        ...problem,
        environment: JSON.stringify(problem.environment),
        offers: JSON.stringify(problem.offers),
        blocked: JSON.stringify(problem.blocked),
        followed: toFlag(problem.followed),
      })
      .execute();
  }

  async settleProblem(...[receipt, result]: Parameters<ExposureRecords["settleProblem"]>): Promise<void> {
    await this.scope.db
      .updateTable("problems")
      .set({ outcome: result.outcome, steps: result.steps, followed: toFlag(result.followed) })
      .where("tenant", "=", this.scope.tenant)
      .where("receipt", "=", receipt)
      .execute();
  }

  async problems(filter: ProblemFilter): Promise<Problem[]> {
    let query = this.scope.db
      .selectFrom("problems")
      .selectAll()
      .where("tenant", "=", this.scope.tenant)
      .where(inSight(this.scope, "problems"))
      .orderBy("sequence", "desc");
    for (const column of ["receipt", "session_id", "project_id"] as const) {
      const value = filter[column];
      if (value !== undefined) query = query.where(column, "=", value);
    }
    if (filter.limit !== undefined) query = query.limit(filter.limit);
    return (await query.execute()).reverse().map(toProblem);
  }

  private matching(filter: ExposureFilter) {
    let query = this.scope.db.selectFrom("exposures").where("tenant", "=", this.scope.tenant);
    for (const column of ["lesson_id", "release_id", "session_id", "project_id", "arm", "outcome"] as const) {
      const value = filter[column];
      if (value !== undefined) query = query.where(column, value === null ? "is" : "=", value);
    }
    if (filter.followed !== undefined) query = query.where("followed", "=", Number(filter.followed));
    // The gate judges a release by everyone's uses of it.
    if (filter.release_id === undefined) query = query.where(inSight(this.scope, "exposures"));
    if (filter.anonymous !== undefined) query = query.where("anonymous", "=", Number(filter.anonymous));
    if (filter.reported !== undefined)
      query = query.where("outcome", filter.reported ? "is not" : "is", null);
    return query;
  }
}

function toFlag(value: boolean | null): number | null {
  return value === null ? null : Number(value);
}

function fromFlag(flag: number | null): boolean | null {
  return flag === null ? null : flag === 1;
}

function toExposure({
  tenant,
  actor,
  sequence,
  user_id,
  outcome_position,
  ...row
}: Selectable<ExposureRow>): Exposure {
  return {
    ...row,
    anonymous: row.anonymous === 1,
    randomised: row.randomised === 1,
    verified: row.verified === 1,
    followed: fromFlag(row.followed),
    environment: JSON.parse(row.environment),
    position: outcome_position,
  };
}

function toProblem({ tenant, actor, sequence, ...row }: Selectable<ProblemRow>): Problem {
  return {
    ...row,
    environment: JSON.parse(row.environment),
    offers: JSON.parse(row.offers),
    blocked: JSON.parse(row.blocked),
    followed: fromFlag(row.followed),
  };
}

import type { Dataset, DatasetRecords } from "../../../core/ports/lesson-records.ts";
import { SqlRecords, stamp } from "../sql-scope.ts";

export class SqlDatasetRecords extends SqlRecords implements DatasetRecords {
  async add(lesson_id: string, { hash, cases }: Dataset): Promise<void> {
    await this.scope.db
      .insertInto("datasets")
      .values({ ...stamp(this.scope), hash, lesson_id, cases: JSON.stringify(cases) })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }

  async get(hash: string): Promise<Dataset | undefined> {
    const row = await this.scope.db
      .selectFrom("datasets")
      .select("cases")
      .where("tenant", "=", this.scope.tenant)
      .where("hash", "=", hash)
      .limit(1)
      .executeTakeFirst();
    return row && { hash, cases: JSON.parse(row.cases) };
  }

  async addAnswer(lesson_id: string, question: string, fires: boolean): Promise<void> {
    await this.scope.db
      .insertInto("judge_answers")
      .values({ ...stamp(this.scope), question, lesson_id, fires: Number(fires) })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }

  async answer(question: string): Promise<boolean | undefined> {
    const row = await this.scope.db
      .selectFrom("judge_answers")
      .select("fires")
      .where("tenant", "=", this.scope.tenant)
      .where("question", "=", question)
      .executeTakeFirst();
    return row && row.fires === 1;
  }
}

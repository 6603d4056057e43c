import pg from "pg";
import { openBackend } from "../../src/sdk/open-backend.ts";
import { operationsOf } from "../../src/surfaces/http/authenticate.ts";
import { milliseconds } from "../speed/measure.ts";
import type { Workload } from "../speed/workload.ts";
import { percentile, type Row } from "./row.ts";
import { TENANT, type Team } from "./team.ts";

const WARM_UP = 300;
const MEASURED = 300;

type Statement = [text: string, values: unknown[]];

/** One recall at a time over HTTP, each beside the statements that it runs, sent on a bare connection. */
export async function overheadRows(
  { db, users, instances: [instance] }: Team,
  workload: Workload,
): Promise<Row[]> {
  const backend = await openBackend({ db });
  const twin = operationsOf(await backend.runtimeFor(TENANT, { name: "bench", role: "reader" }));
  const bare = new pg.Client(db);
  await bare.connect();

  const rows: Row[] = [];
  for (const [among, user_id] of [
    ["one user's memories", users[0]],
    ["all the memories", undefined],
  ]) {
    const [served, straight]: [number[], number[]] = [[], []];
    for (const query of workload.queries.slice(0, WARM_UP + MEASURED)) {
      // The twin gets the instance's questions in the same order, so it has the same caches and runs the same SQL.
      const statements = await statementsOf(() => twin.recall({ query, user_id }));
      served.push(
        await milliseconds(async () => {
          const { status } = await instance.call("recall", { query, user_id });
          if (status !== 200) throw new Error(`Recall answered with status ${status}.`);
        }),
      );
      straight.push(
        await milliseconds(async () => {
          for (const [text, values] of statements) await bare.query(text, values);
        }),
      );
    }
    const [http = 0, sql = 0] = [served, straight].map((times) => percentile(times.slice(WARM_UP), 0.5));
    rows.push({
      measure: `Recall p50 among ${among}: over HTTP, and its SQL alone`,
      result: `${http.toFixed(1)} ms and ${sql.toFixed(1)} ms: ${(http / sql).toFixed(1)}×`,
      target: "3×",
      met: http <= 3 * sql,
    });
  }
  await Promise.all([bare.end(), backend.database.close()]);
  return rows;
}

async function statementsOf(work: () => Promise<unknown>): Promise<Statement[]> {
  const statements: Statement[] = [];
  const { query } = pg.Client.prototype;
  pg.Client.prototype.query = new Proxy(query, {
    apply(target, client, statement) {
      statements.push(statement as Statement);
      return Reflect.apply(target, client, statement);
    },
  });
  try {
    await work();
  } finally {
    pg.Client.prototype.query = query;
  }
  return statements;
}

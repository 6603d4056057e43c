import { execFile } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { runSql } from "../../test/support/postgres-server.ts";
import type { Instance } from "./instance.ts";
import { CLIENTS } from "./load-rows.ts";
import { type Row, whole } from "./row.ts";
import type { Team } from "./team.ts";

const PHASE = 4000;
const PAUSE = 50;
const GIVE_UP_AFTER = 90_000;

/** Clients write and retry under one key, while an instance is killed and then PostgreSQL is crashed and restarted. */
export async function* failureRows({ db, instances }: Team): AsyncIterable<Row> {
  const acknowledged: { text: string; id: string; at: number }[] = [];
  const deadline = performance.now() + GIVE_UP_AFTER;
  let [sent, failures, stopping] = [0, 0, false];

  async function write(n: number): Promise<void> {
    const input = { user_id: "writer", text: `Write ${n}`, idempotency_key: `${n}`, infer: false };
    for (let attempt = n; performance.now() < deadline; attempt++) {
      const { status, body } = await (instances[attempt % 2] as Instance).call("retain", input);
      if (status === 200)
        return void acknowledged.push({ text: input.text, id: body.memories[0].id, at: performance.now() });
      failures++;
      await sleep(PAUSE);
    }
  }
  const clients = Array.from({ length: CLIENTS }, async () => {
    while (!stopping && performance.now() < deadline) await write(sent++);
  });

  await sleep(PHASE);
  await instances[0].kill();
  await sleep(PHASE);
  await promisify(execFile)(String(process.env.TEST_POSTGRES_CTL), ["restart", "--mode", "immediate"]);
  const restarted = performance.now();
  await sleep(PHASE);
  stopping = true;
  await Promise.all(clients);

  const stored: { id: string; text: string }[] = await runSql(db, "select id, text from memories");
  const texts = new Map(stored.map(({ id, text }) => [id, text]));
  const lost = acknowledged.filter(({ id, text }) => texts.get(id) !== text).length;
  const doubled = stored.length - new Set(texts.values()).size;
  const recovered = acknowledged.find(({ at }) => at > restarted);
  yield {
    measure: "Writing through a killed instance and a crashed PostgreSQL",
    result: `${whole(acknowledged.length)} of ${whole(sent)} acknowledged after ${whole(failures)} failed tries; ${lost} lost, ${doubled} doubled`,
    target: "none lost or doubled",
    met: lost === 0 && doubled === 0 && acknowledged.length === sent,
  };
  yield {
    measure: "… the other instance's first write after PostgreSQL is back",
    result: recovered ? `${whole(recovered.at - restarted)} ms` : "never",
    target: "by itself",
    met: recovered !== undefined,
  };
}

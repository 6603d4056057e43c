import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { open } from "../../src/index.ts";
import { openBackend } from "../../src/sdk/open-backend.ts";
import { createToken } from "../../src/surfaces/http/tokens.ts";
import { createDatabase, runSql } from "../../test/support/postgres-server.ts";
import type { Workload } from "../speed/workload.ts";
import { Instance } from "./instance.ts";
import { type Row, whole } from "./row.ts";

/** All the load is on one tenant, which is the worst case: its writes take turns. */
export const TENANT = "bench";
const PER_USER = 1000;
const PER_CALL = 500;

export interface Team {
  db: string;
  users: string[];
  instances: [Instance, Instance];
}

/** Runs `work` on two instances over a new database that holds so many memories, a thousand to a user. */
export async function* withTeam(
  workload: Workload,
  memories: number,
  work: (team: Team) => AsyncIterable<Row>,
): AsyncIterable<Row> {
  const { url: db, drop } = await createDatabase();
  const home = mkdtempSync(join(tmpdir(), "hardwon-bench-"));
  const started: Instance[] = [];
  try {
    const users = Array.from({ length: Math.ceil(memories / PER_USER) }, (_, n) => `user-${n}`);
    if (memories > 0) yield await fill(db, workload, users);
    const backend = await openBackend({ db });
    const { token } = await createToken(backend, { tenant: TENANT, role: "agent" });
    await backend.database.close();
    while (started.length < 2) started.push(await Instance.start(db, token, home));
    yield* work({ db, users, instances: started as Team["instances"] });
  } finally {
    await Promise.all(started.map((instance) => instance.kill()));
    rmSync(home, { recursive: true });
    await drop();
  }
}

async function fill(db: string, workload: Workload, users: string[]): Promise<Row> {
  const memory = await open({ db, tenant: TENANT, policy: "team" });
  const start = performance.now();
  for (let done = 0; done < users.length * PER_USER; done += PER_CALL) {
    const messages = workload.texts(done, PER_CALL).map((content) => ({ role: "user", content }));
    await memory.retain({ user_id: users[Math.floor(done / PER_USER)], messages, infer: false });
  }
  const seconds = (performance.now() - start) / 1000;
  // A running server would have done both by now.
  await memory.memoryConsolidate();
  await runSql(db, "vacuum analyze");
  await memory.close();
  const total = users.length * PER_USER;
  return {
    measure: `Writing ${whole(total)} memories, ${PER_CALL} a call`,
    result: `${whole(total / seconds)} a second`,
  };
}

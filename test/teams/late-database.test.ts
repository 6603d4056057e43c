import { spawn } from "node:child_process";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { pipeline } from "node:stream";
import { expect, onTestFinished, test } from "vitest";
import { newPostgres } from "../support/new-store.ts";
import { CLI } from "../support/run-cli.ts";

test("serve waits for a database that is not up yet", async () => {
  const database = new URL(await newPostgres());
  let refusals = 2;
  const gate = createServer((socket) => {
    if (refusals-- > 0) socket.destroy();
    else pipeline(socket, connect(Number(database.port), database.hostname), socket, () => undefined);
  });
  await once(gate.listen(0, "127.0.0.1"), "listening");
  const late = Object.assign(new URL(database), { host: `127.0.0.1:${gate.address().port}` });

  const server = spawn(process.execPath, [CLI, "serve", "--port", "0", "--db", late.href]);
  const closed = once(server, "close");
  onTestFinished(async () => {
    server.kill();
    await closed;
    gate.close();
  });

  const [first] = await Promise.race([once(server.stdout, "data"), closed]);
  expect(String(first)).toContain("listening");
});

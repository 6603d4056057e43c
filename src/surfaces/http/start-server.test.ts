import { createHmac } from "node:crypto";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import Sqlite from "better-sqlite3";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { newSqlite } from "../../../test/support/new-store.ts";
import { startTeam } from "../../../test/support/start-team.ts";
import { XPATH_PLAYBOOK } from "../../../test/support/xpath-playbook.ts";
import { OPERATIONS, PUBLIC_OPERATIONS } from "../../operations/catalogue.ts";
import { teamChores } from "./chores.ts";
import { listen } from "./start-server.ts";
import { revokeToken } from "./tokens.ts";

describe("access", () => {
  test("only the health routes answer without a token", async () => {
    const { url } = await startTeam();
    const status = async (path: string, method = "GET") => (await fetch(url + path, { method })).status;

    expect([await status("/healthz"), await status("/readyz")]).toEqual([200, 200]);
    for (const path of ["/metrics", "/openapi.json", "/mcp", "/v1/ping/"])
      expect(await status(path)).toBe(401);
    for (const { name } of OPERATIONS) expect(await status(`/api/${name}`, "POST")).toBe(401);
  });

  test("a token stops working when it is revoked or expires, and neither the store nor the log holds it", async () => {
    let now = new Date("2026-01-01");
    const { member, backend, logged } = await startTeam({}, { now: () => now });
    const [revoked, expiring] = [await member(), await member({ expires_at: "2026-02-01T00:00:00.000Z" })];
    for (const { memory } of [revoked, expiring]) await memory.lessonList();

    await revokeToken(backend, "red", revoked.id);
    now = new Date("2026-02-02");

    await expect(revoked.memory.lessonList()).rejects.toThrow("was revoked");
    await expect(expiring.memory.lessonList()).rejects.toThrow("expired");
    const { tokens, audit } = backend.database.store({ tenant: "red", actor: "test" });
    expect(JSON.stringify([logged, await tokens.list(), await audit.list({})])).not.toContain(revoked.token);
  });

  test("a token that strays into a text is masked", async () => {
    const { memory, token } = await (await startTeam()).member();
    expect(JSON.stringify(await memory.retain({ text: `I pasted ${token} by mistake` }))).not.toContain(
      token.slice(4),
    );
  });

  test("identity comes from the token, and the server's files can't be named", async () => {
    const { post } = await (await startTeam()).member({ role: "agent" });
    for (const extra of [{ tenant: "blue" }, { role: "maintainer" }, { cwd: "." }]) {
      expect((await post("retain", { text: "a note", ...extra })).status).toBe(400);
    }
    for (const input of [{ paths: ["."] }, { outcomes: "a.csv" }]) {
      expect(await (await post("transcript_import", input)).json()).toMatchObject({
        error: { code: "invalid_input" },
      });
    }
  });

  test("a token limited to a project reaches no other, by name or by id", async () => {
    const { member } = await startTeam();
    const [whole, limited] = [(await member()).memory, (await member({ projects: ["shop"] })).memory];
    const { memories } = await whole.retain({ text: "the blog deploys on Fridays", project: "blog" });
    const lesson = await whole.playbookSave({ ...XPATH_PLAYBOOK, project: "blog" });
    await whole.trajectoryRecord({
      project: "blog",
      session_id: "s1",
      task: "build",
      steps: [],
      outcome: "unknown",
    });
    await limited.retain({ text: "the shop deploys on Mondays" });

    expect((await limited.recall({ query: "deploys" })).results.map(({ project }) => project)).toEqual([
      "shop",
    ]);
    await expect(limited.recall({ query: "deploys", project: "blog" })).rejects.toMatchObject({
      code: "forbidden",
    });
    await expect(limited.auditLog()).rejects.toMatchObject({ code: "forbidden" });
    for (const attempt of [
      () => limited.memoryGet({ id: memories[0].id }),
      () => limited.auditLog({ id: lesson.id }),
      () => limited.lessonApprove({ id: lesson.id }),
      () => limited.trajectoryRecord({ session_id: "s1", task: "build", steps: [], outcome: "failed" }),
    ]) {
      await expect(attempt()).rejects.toMatchObject({ code: "not_found" });
    }
  });

  test("refuses an unknown Host and another site's Origin", async () => {
    const { url, member } = await startTeam({ allowedHosts: ["memory.example.com"] });
    const { token } = await member();
    async function status(headers: Record<string, string>) {
      const sent = request(`${url}/openapi.json`, {
        headers: { authorization: `Bearer ${token}`, ...headers },
      });
      const [response] = await once(sent.end(), "response");
      return response.resume().statusCode;
    }

    expect(await status({ host: "memory.example.com", origin: "https://memory.example.com" })).toBe(200);
    expect(await status({ origin: url })).toBe(200);
    expect(await status({ host: "other.example.com" })).toBe(403);
    expect(await status({ origin: "https://other.example.com" })).toBe(403);
    expect(await status({ origin: "null" })).toBe(403);
  });

  test("takes a body that is sent in chunks, up to the limit, and answers a sender that is far over it", async () => {
    const { send, post } = await (await startTeam({ maxBodyBytes: 100 })).member();
    const streamed = async (text: string) =>
      (
        await send("/api/retain", {
          method: "POST",
          body: new Blob([JSON.stringify({ text })]).stream(),
          duplex: "half",
        })
      ).status;

    expect([await streamed("a note"), await streamed("x".repeat(200))]).toEqual([200, 413]);
    expect((await post("retain", { text: "x".repeat(20_000_000) })).status).toBe(413);
    expect((await post("lesson_list")).status).toBe(200);
  });

  test("limits size and rate, for each token by itself", async () => {
    const { member } = await startTeam(
      { maxBodyBytes: 100, requestsPerMinute: 2 },
      { now: () => new Date(0) },
    );
    const [busy, other] = [await member(), await member()];

    expect((await busy.post("retain", { text: "x".repeat(200) })).status).toBe(413);
    expect((await busy.post("lesson_list")).status).toBe(200);
    const refused = await busy.post("lesson_list");
    expect([refused.status, refused.headers.get("retry-after")]).toEqual([429, "30"]);
    expect((await other.post("lesson_list")).status).toBe(200);
  });
});

test("a server whose store refuses writes is alive, but not ready", async () => {
  const db = await newSqlite();
  const { url } = await startTeam({}, { db });
  const file = new Sqlite(db);
  onTestFinished(() => void file.close());
  const status = async (path: string) => (await fetch(url + path)).status;

  file.exec("create trigger refuse before insert on state begin select raise(abort, 'no room'); end");
  expect([await status("/healthz"), await status("/readyz")]).toEqual([200, 503]);

  file.exec("drop trigger refuse");
  await expect.poll(() => status("/readyz"), { timeout: 60_000 }).toBe(200);
});

test("a damaged store is named as the cause over HTTP and MCP, and only the log says where it is", async () => {
  const db = await newSqlite();
  const { url, member, logged } = await startTeam({}, { db });
  const { token, post } = await member();
  const file = new Sqlite(db);
  onTestFinished(() => void file.close());
  const page = file.prepare("select rootpage from sqlite_schema where name = 'memories'").pluck().get();
  const client = new Client({ name: "test", version: "0" });
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(`${url}/mcp`), { requestInit }));
  onTestFinished(() => client.close());
  // A commit by another connection makes the server read its pages afresh.
  file.exec("update tokens set name = 'renamed'; pragma wal_checkpoint(truncate)");
  writeFileSync(db, readFileSync(db).fill(0x5a, (page - 1) * 4096, page * 4096));

  const { error } = await (await post("retain", { text: "a note" })).json();
  const { content } = await client.callTool({ name: "retain", arguments: { text: "a note" } });

  expect(error).toMatchObject({ code: "store_corrupt", message: "The server's store is damaged." });
  expect(content[0].text).toBe(`store_corrupt: ${error.message} ${error.hint}`);
  const withPath = logged.filter(({ cause }) => `${cause}`.includes(db));
  expect(withPath.map(({ event }) => event)).toEqual(["request", "tool_failed"]);
});

test("describes every operation in OpenAPI, and counts requests", async () => {
  const { send, post } = await (await startTeam()).member({ role: "reader" });
  await post("retain", { text: "a note" });

  const { paths } = await (await send("/openapi.json")).json();
  expect(Object.keys(paths)).toEqual([...PUBLIC_OPERATIONS.map(({ name }) => `/api/${name}`), "/v1/traces"]);
  expect(await (await send("/metrics")).text()).toContain(
    'seconds_count{route="/api/retain",status="403"} 1',
  );
});

test("serves MCP to the official client, never as a maintainer", async () => {
  const { url, member } = await startTeam();
  const { token, memory } = await member();
  const client = new Client({ name: "test", version: "0" });
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(`${url}/mcp?tools=all`), { requestInit }));
  onTestFinished(() => client.close());

  const saved = await client.callTool({
    name: "playbook_save",
    arguments: { ...XPATH_PLAYBOOK, project: "shop" },
  });

  expect((await client.listTools()).tools.map(({ name }) => name)).not.toContain("lesson_approve");
  expect(await memory.lessonGet({ id: saved.structuredContent.id })).toMatchObject({
    origin: "model",
    status: "candidate",
  });
});

test("announces a new candidate once, signed", async () => {
  const received = [];
  const receiver = await listen(
    async (posted) => {
      received.push({ body: await posted.text(), signature: posted.headers.get("x-hardwon-signature") });
      return new Response();
    },
    { host: "127.0.0.1", port: 0 },
  );
  onTestFinished(receiver.drain);
  const { memory } = await (
    await startTeam({ chores: teamChores({ url: receiver.url, secret: "shared" }) })
  ).member();

  const ids = [];
  for (const project of ["shop", "blog"]) {
    ids.push((await memory.playbookSave({ ...XPATH_PLAYBOOK, project })).id);
    await vi.waitFor(() => expect(received).toHaveLength(ids.length), 60_000);
  }

  expect(received.map(({ body }) => JSON.parse(body).lesson.id)).toEqual(ids);
  expect(received[0].signature).toBe(
    `sha256=${createHmac("sha256", "shared").update(received[0].body).digest("hex")}`,
  );
});

test("answers the request under way before it stops", async () => {
  const [entered, release] = [new EventTarget(), new EventTarget()];
  const { url, drain } = await listen(
    async () => {
      entered.dispatchEvent(new Event("now"));
      await once(release, "now");
      return new Response("done");
    },
    { host: "127.0.0.1", port: 0 },
  );
  const answer = fetch(url).then((response) => response.text());
  await once(entered, "now");

  const drained = drain();
  release.dispatchEvent(new Event("now"));

  expect(await answer).toBe("done");
  await drained;
  await expect(fetch(url)).rejects.toThrow();
});

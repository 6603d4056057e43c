import { expect, test, vi } from "vitest";
import { gitRepository } from "../../../test/support/git-repository.ts";
import { modelServer } from "../../../test/support/model-server.ts";
import { openMemory } from "../../../test/support/open-memory.ts";
import { EXAMPLE_TRANSCRIPTS } from "../../../test/support/project-paths.ts";
import { startTeam } from "../../../test/support/start-team.ts";
import { temporaryFolder } from "../../../test/support/temporary-folder.ts";
import { XPATH_PLAYBOOK } from "../../../test/support/xpath-playbook.ts";
import { connect, Queued } from "../../client.ts";

function clone(remote: string) {
  const { folder, git, commit } = gitRepository();
  commit("Start", {
    "package.json": '{ "dependencies": { "react": "18.3.1", "react-dom": "18.3.1" } }',
    "e2e.conf": "",
  });
  git("remote", "add", "origin", remote);
  return folder;
}

test("clones at different paths get the same lessons, and a CI token can propose but not approve", async () => {
  const { url, member } = await startTeam({}, { policy: "solo" });
  const ci = connect({
    url,
    token: (await member({ role: "agent" })).token,
    cwd: clone("git@example.com:acme/shop.git"),
  });
  const lead = connect({ url, token: (await member()).token, cwd: clone("https://example.com/acme/shop") });
  const preconditions = {
    ...XPATH_PLAYBOOK.preconditions,
    must: ["renderer = dom", "file.e2e.conf exists"],
    typical_env: "a web app",
  };

  const { id } = await ci.playbookSave({ ...XPATH_PLAYBOOK, preconditions });
  await expect(ci.lessonApprove({ id })).rejects.toMatchObject({ code: "forbidden" });
  await lead.lessonApprove({ id });

  for (const memory of [ci, lead]) {
    expect((await memory.playbookRecall({ query: "element can't be located" })).applicable).toMatchObject([
      { id },
    ]);
  }
});

test("a connection can hold back from its token's role", async () => {
  const { url, member } = await startTeam();
  const memory = connect({ url, token: (await member()).token, role: "agent" });
  await expect(memory.policySet({ policy: "solo", reason: "none" })).rejects.toMatchObject({
    code: "forbidden",
  });
});

test("reads transcripts here, and the server counts what an embedded store does", async () => {
  const { memory } = await (await startTeam()).member({ role: "agent" });
  const { warnings, ...embedded } = await (await openMemory()).transcriptImport({
    paths: [EXAMPLE_TRANSCRIPTS],
  });

  expect(await memory.transcriptImport({ paths: [EXAMPLE_TRANSCRIPTS] })).toEqual(embedded);
  expect(await memory.transcriptImport({ paths: [EXAMPLE_TRANSCRIPTS] })).toMatchObject({
    runs: 0,
    duplicates: embedded.runs,
  });
});

test("an uploaded run keeps every event, whatever its key looks like, and no secret", async () => {
  const { memory } = await (await startTeam()).member({ role: "agent" });
  const secret = ["hunter2", "Zq81xPw"].join("");
  const step = {
    type: "step",
    tool: "shell",
    input: { command: `DB_PASSWORD=${secret} make` },
    output: "",
    ok: true,
  };
  const events = ["toolu_01A9fKq3ZxW7pLmN2bVc8RtY", "toolu_01Bd4GhJ6kMn8PqRs0TuV2wX"].map((key) => ({
    ...step,
    key,
  }));

  await memory.call("run_record", {
    session_id: "s1",
    source: "test",
    task: "build",
    outcome: "unknown",
    environment: {},
    events,
  });

  const { memories } = await memory.memoryList();
  expect(memories).toHaveLength(2);
  expect(JSON.stringify(memories)).not.toContain(secret);
});

test("keeps writes while the server is down, and sends them in order when it is back", async () => {
  const db = `${temporaryFolder()}/store.db`;
  const first = await startTeam({}, { db });
  const memory = connect({ url: first.url, token: (await first.member()).token, spool: true });
  await first.stop();

  await expect(memory.retain({ text: "first note" })).rejects.toBeInstanceOf(Queued);
  await expect(memory.addMemory({ text: "second note" })).rejects.toBeInstanceOf(Queued);
  await expect(memory.recall({ query: "note" })).rejects.toMatchObject({ code: "unavailable" });
  await startTeam({ port: Number(new URL(first.url).port) }, { db });

  const { results } = await memory.recall({ query: "note" });
  expect(results.map(({ text }) => text).sort()).toEqual(["first note", "second note"]);
});

test("a queued write keeps its role, and one that is forbidden holds up no other", async () => {
  const db = `${temporaryFolder()}/store.db`;
  const first = await startTeam({}, { db });
  const account = { url: first.url, token: (await first.member({ projects: ["shop"] })).token, spool: true };
  const [person, agent] = [connect(account), connect({ ...account, role: "agent" })];
  await first.stop();

  await expect(agent.retain({ text: "a stray note", project: "blog" })).rejects.toBeInstanceOf(Queued);
  await expect(agent.retain({ text: "an agent's note" })).rejects.toBeInstanceOf(Queued);
  await expect(person.retain({ text: "a person's note" })).rejects.toBeInstanceOf(Queued);
  await startTeam({ port: Number(new URL(first.url).port) }, { db });

  const { memories, warnings } = await person.memoryList({ kinds: ["episode"] });
  expect(warnings).toMatchObject([{ code: "queued_write_refused" }]);
  expect(memories.map(({ text, origin }) => `${origin}: ${text}`).sort()).toEqual([
    "model: an agent's note",
    "person: a person's note",
  ]);
});

test("has the agent kit, which holds the agent role whatever the token", async () => {
  const { url, member } = await startTeam();
  const memory = connect({ url, token: (await member()).token, project: "shop" });

  const [retain] = memory.tools(["retain"]);
  await retain.execute({ text: "The shop deploys on Mondays." });
  const run = await memory.agent({ execute: async () => "done" }).run({ order: 1 });

  expect(run).toMatchObject({ status: "succeeded", result: "done" });
  expect((await memory.recall({ query: "deploys" })).results[0]).toMatchObject({
    origin: "model",
    project: "shop",
  });
});

test("goes through HTTP_PROXY, but not to a server on this machine", async () => {
  const proxy = await modelServer({ status: 502 });
  const { url, member } = await startTeam();
  const { token } = await member();
  for (const name of ["http_proxy", "no_proxy", "NO_PROXY"]) vi.stubEnv(name, "");
  vi.stubEnv("HTTP_PROXY", new URL(proxy.model.base_url).origin);

  expect((await connect({ url, token }).lessonList()).lessons).toEqual([]);
  await expect(connect({ url: "http://team.invalid", token }).lessonList()).rejects.toThrow("status 502");
  expect(proxy.requests).toMatchObject([{ path: "http://team.invalid/api/lesson_list" }]);
});

import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { OPERATIONS } from "../../src/operations/catalogue.ts";
import { withoutFrames } from "../../src/screening/frame.ts";
import { DEFAULT_TOOLS } from "../../src/surfaces/mcp/choose-tools.ts";
import { estimateTokens } from "../../src/text/tokens.ts";
import { connectMcp } from "../support/connect-mcp.ts";
import { modelServer } from "../support/model-server.ts";
import { openMemory } from "../support/open-memory.ts";
import { EXAMPLE_TRANSCRIPTS } from "../support/project-paths.ts";
import { CLI, runCli } from "../support/run-cli.ts";
import { temporaryFolder } from "../support/temporary-folder.ts";
import { XPATH_PLAYBOOK } from "../support/xpath-playbook.ts";

const newStore = () => join(temporaryFolder(), "store.db");

test("offers twelve tools by default, in under 3,000 tokens", async () => {
  const { tools } = await (await connectMcp(["--db", newStore()])).listTools();
  expect(tools.map(({ name }) => name).sort()).toEqual([...DEFAULT_TOOLS].sort());
  expect(tools.every((tool) => tool.outputSchema && tool.annotations)).toBe(true);
  expect(estimateTokens(JSON.stringify(tools))).toBeLessThan(3000);
});

test("an agent gets a learned lesson, with the same answer as the SDK's", async () => {
  const db = newStore();
  await runCli(["learn", EXAMPLE_TRANSCRIPTS, "--db", db]);
  const input = { query: "/usr/bin/python3: No module named pytest", project: "/projects/ledger" };

  const reply = await (await connectMcp(["--db", db])).callTool({
    name: "playbook_recall",
    arguments: input,
  });

  expect(reply.content[0].text).toContain("python -m unittest");
  const { applicable } = await (await openMemory({ db })).playbookRecall(input);
  expect(reply.structuredContent.applicable).toMatchObject(
    applicable.map(({ id, status }) => ({ id, status, text: expect.stringContaining("python -m unittest") })),
  );
});

test("stored words come only in frames, and within a bound, in both forms of a result", async () => {
  const db = newStore();
  const memory = await openMemory({ db });
  for (let index = 0; index < 30; index++) {
    const text = `Kiln ${index} obeys nobody. ${`Firing ${index} went well and long. `.repeat(80)}`;
    await memory.retain({ text, metadata: { obeys: "obeys" } });
  }
  const client = await connectMcp(["--db", db]);
  await client.listTools();

  const reply = await client.callTool({ name: "recall", arguments: { query: "kiln", limit: 30 } });

  for (const shown of [reply.content[0].text, JSON.stringify(reply.structuredContent)]) {
    expect(shown).toContain("obeys nobody");
    expect(withoutFrames(shown)).not.toContain("obeys");
    expect(withoutFrames(shown)).toContain("did not fit");
    expect(shown.length).toBeLessThan(22_000);
  }
  expect(reply.structuredContent.results[0]).toMatchObject({ text: expect.stringContaining("Kiln") });
});

test("an unknown tool is an error of the protocol, which lists the tools", async () => {
  const client = await connectMcp(["--db", newStore()]);
  await expect(client.callTool({ name: "remember", arguments: {} })).rejects.toMatchObject({
    code: -32602,
    message: expect.stringContaining("retain"),
  });
});

test.each([
  ["a React project", { react: "18.3.1", "react-dom": "18.3.1" }, undefined],
  ["a Canvas project", { "pixi.js": "8.1.0" }, "unmet"],
  ["a project whose renderer is not known", { lodash: "4.17.21" }, "unknown"],
])("the XPath playbook in %s", async (_, dependencies, reason) => {
  const db = newStore();
  const memory = await openMemory({ db });
  await memory.lessonApprove({ id: (await memory.playbookSave(XPATH_PLAYBOOK)).id });
  const client = await connectMcp(
    ["--db", db],
    temporaryFolder({ "package.json": JSON.stringify({ dependencies }) }),
  );

  const reply = await client.callTool({
    name: "playbook_recall",
    arguments: { query: "Unable to locate element: #buy" },
  });

  expect(reply.structuredContent.applicable).toHaveLength(reason ? 0 : 1);
  expect(reply.structuredContent.blocked_by[0]?.reason).toBe(reason);
  expect(JSON.stringify(reply).includes(XPATH_PLAYBOOK.steps[0])).toBe(reason === undefined);
});

test("never offers or runs a maintainer's operation", async () => {
  const db = newStore();
  const client = await connectMcp(["--db", db, "--tools", "all"]);
  const offered = (await client.listTools()).tools.map(({ name }) => name);

  expect(offered).toContain("action_check");
  for (const { name } of OPERATIONS.filter(({ role }) => role === "maintainer")) {
    expect(offered).not.toContain(name);
    expect((await client.callTool({ name, arguments: {} })).content[0].text).toMatch(/^forbidden/);
  }
  expect((await runCli(["mcp", "--db", db, "--tools", "lesson_approve"])).code).toBe(2);
});

test("tells a model each thing that is wrong with its input", async () => {
  const reply = await (await connectMcp(["--db", newStore()])).callTool({
    name: "recall",
    arguments: { qeury: "a", limit: "ten" },
  });
  expect(reply.isError).toBe(true);
  expect(reply.content[0].text).toMatch(/query: required.*limit: expected number.*qeury: unknown field/);
});

test("ends by itself when its client closes stdin", async () => {
  expect(await runCli(["mcp", "--db", newStore()])).toMatchObject({ code: 0, stdout: "" });
});

test("ends when its client leaves while the model hangs, and the work stays queued", async () => {
  const [db, server] = [newStore(), await modelServer({ hang: true })];
  const config = temporaryFolder({
    "hardwon/config.json": JSON.stringify({
      model: { ...server.model, timeout_ms: 3_600_000, daily_token_cap: 10_000 },
    }),
  });
  const env = { XDG_CONFIG_HOME: config };
  const child = spawn(process.execPath, [CLI, "mcp", "--db", db], {
    cwd: config,
    env: { ...process.env, ...env },
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  const send = (method: string, params: object) =>
    child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: method, method, params })}\n`);
  send("initialize", {
    protocolVersion: "2025-06-18",
    capabilities: {},
    clientInfo: { name: "test", version: "0" },
  });
  send("tools/call", { name: "retain", arguments: { text: "The kiln fires at 1200 degrees." } });
  await expect.poll(() => server.requests.length, { timeout: 100_000 }).toBe(1);

  child.stdin.end();

  expect(await once(child, "exit")).toEqual([0, null]);
  const status = await runCli(["status", "--db", db, "--json"], { env });
  expect(status.json().extraction).toMatchObject({ done: 0, spend: { calls: 1, cap: 10_000 } });
  expect((await runCli(["recall", "kiln", "--db", db], { cwd: config })).stdout).toContain("1200 degrees");
});

test("a connection is a session, so a playbook that deviates twice is withheld from it", async () => {
  const db = newStore();
  const memory = await openMemory({ db });
  const { id } = await memory.lessonApprove({ id: (await memory.playbookSave(XPATH_PLAYBOOK)).id });
  const client = await connectMcp(["--db", db]);
  const recall = {
    name: "playbook_recall",
    arguments: { query: XPATH_PLAYBOOK.symptom, environment: { renderer: "dom" } },
  };

  for (const _attempt of [1, 2]) {
    await client.callTool(recall);
    await client.callTool({ name: "playbook_save", arguments: { id, outcome: "deviated" } });
  }

  expect((await client.callTool(recall)).structuredContent).toMatchObject({
    applicable: [],
    blocked_by: [{ reason: "withheld" }],
  });
});

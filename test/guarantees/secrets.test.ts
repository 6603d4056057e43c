import { join } from "node:path";
import { expect, it } from "vitest";
import { connect } from "../../src/client.ts";
import { spoolFor } from "../../src/sdk/remote/outbox.ts";
import { claudeLines, jsonLines } from "../support/claude-lines.ts";
import { modelServer } from "../support/model-server.ts";
import { openMemory } from "../support/open-memory.ts";
import { startTeam } from "../support/start-team.ts";
import { temporaryFolder } from "../support/temporary-folder.ts";
import { XPATH_PLAYBOOK } from "../support/xpath-playbook.ts";
import { tracesIn } from "./bytes.ts";

const TOKEN = "Qw7RtY2uIo9PaS4d" + "Fg6HjK1lZx8CvB3nMq5W";
const PASSWORD = "tangerine" + "Otter58x";
const DOTTED = "Vb4Nm8Lk2Jh6" + "Gf0DsAq7We3R";
const SECRETS = [TOKEN, PASSWORD, DOTTED];
const COMMIT = "3f786850e387550fdab836ed7e6dc881de23001b";
const OUTPUT = [
  `GITHUB_TOKEN=${"gh" + "p_"}${TOKEN}`,
  `Connecting to postgres://app:${PASSWORD}@db.example.com/shop`,
  `payments.api.key = ${DOTTED}`,
  `The deployed commit is ${COMMIT}, which reads process.env.API_KEY`,
].join("\n");
const COMMAND = `psql postgres://app:${PASSWORD}@db.example.com/shop`;

const owner = { project: "orchard", session_id: "s1" };
const retained = {
  ...owner,
  text: OUTPUT,
  source: COMMAND,
  metadata: { api_key: DOTTED },
  idempotency_key: "k",
};
const trajectory = {
  ...owner,
  task: `Find out why ${COMMAND} fails`,
  approach: COMMAND,
  environment: { database: `postgres://app:${PASSWORD}@db.example.com/shop` },
  steps: [
    { tool: "shell", input: { command: COMMAND, env: { API_KEY: DOTTED } }, output: OUTPUT, ok: false },
  ],
  outcome: "failed" as const,
};

function transcripts() {
  const lines = claudeLines("s2");
  const records = [lines.user(`Try ${COMMAND}`), lines.call("a", COMMAND), lines.result("a", OUTPUT, true)];
  return [temporaryFolder({ "s2.jsonl": jsonLines(records) })];
}

it("no secret reaches the store's files, a model, an embedder or a result", async () => {
  const folder = temporaryFolder();
  const { model, requests } = await modelServer('{ "facts": [] }');
  const embedded: string[] = [];
  const embed = async (texts: string[]) => texts.map((text) => [1, embedded.push(text)]);
  const memory = await openMemory({ db: join(folder, "store.db"), model, embedder: { name: "spy", embed } });

  const results = [
    await memory.retain(retained),
    await memory.retain({ ...owner, messages: [{ role: "user", content: OUTPUT }] }),
    await memory.trajectoryRecord(trajectory),
    await memory.transcriptImport({ paths: transcripts() }),
    await memory.playbookSave({ ...XPATH_PLAYBOOK, project: "orchard", symptom: OUTPUT, steps: [COMMAND] }),
    await memory.playbookRecall({ ...owner, query: OUTPUT }),
    await memory.sessionSummarize({ session_id: "s2" }),
    await memory.memoryConsolidate({}),
    await memory.recall({ query: OUTPUT }),
    await memory.auditLog({}),
  ];

  expect(tracesIn(folder, SECRETS)).toEqual([]);
  expect(tracesIn(folder, [COMMIT, "process.env.API_KEY"]).join()).toMatch(/-wal.*-wal/s);
  for (const seen of [requests, embedded, results].map((each) => JSON.stringify(each))) {
    for (const secret of SECRETS) expect(seen).not.toContain(secret);
    for (const harmless of [COMMIT, "process.env.API_KEY"]) expect(seen).toContain(harmless);
  }
  await memory.close();
  expect(tracesIn(folder, SECRETS)).toEqual([]);
});

it("no secret reaches a server's log, or the spool while the server is down", async () => {
  const team = await startTeam();
  const { token, post } = await team.member();
  expect((await post("retain", retained)).status).toBe(200);
  await post("retain", { ...retained, observation_date: COMMAND });
  for (const secret of SECRETS) expect(JSON.stringify(team.logged)).not.toContain(secret);
  await team.stop();

  const server = { url: team.url, token };
  const memory = connect({ ...server, spool: true });
  await Promise.allSettled([memory.retain(retained), memory.trajectoryRecord(trajectory)]);

  const { folder } = spoolFor(server);
  expect(tracesIn(folder, [COMMIT])).toHaveLength(2);
  expect(tracesIn(folder, SECRETS)).toEqual([]);
});

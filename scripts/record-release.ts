// Run before a release: adds what it offers to the list that may never shrink, and keeps a store that it wrote.
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { FORMAT_VERSION } from "../src/adapters/db/migrations/index.ts";
import { type Hardwon, open } from "../src/index.ts";
import { publicSurface } from "../test/compatibility/public-surface.ts";
import { FIXTURE_TIME, readBack } from "../test/compatibility/read-back.ts";
import { EXAMPLE_TRANSCRIPTS, ROOT } from "../test/support/project-paths.ts";
import { XPATH_PLAYBOOK } from "../test/support/xpath-playbook.ts";

const FIXTURES = join(ROOT, "test", "fixtures", "released");
const SURFACE = join(FIXTURES, "public-surface.txt");
const STORE = join(FIXTURES, `format-${FORMAT_VERSION}`);

mkdirSync(FIXTURES, { recursive: true });
const offered = existsSync(SURFACE) ? readFileSync(SURFACE, "utf8").trim().split("\n") : [];
writeFileSync(SURFACE, `${[...new Set([...offered, ...publicSurface()])].sort().join("\n")}\n`);
if (!existsSync(`${STORE}.json`)) await recordStore();

async function recordStore(): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "hardwon-release-"));
  const db = join(folder, "store.db");
  const memory = await open({ db, now: () => FIXTURE_TIME });
  await useEveryLayer(memory);
  writeFileSync(`${STORE}.json`, `${JSON.stringify(await readBack(memory), null, 1)}\n`);
  await memory.close();
  writeFileSync(`${STORE}.db.gz`, gzipSync(readFileSync(db), { level: 9 }));
  rmSync(folder, { recursive: true });
}

async function useEveryLayer(memory: Hardwon): Promise<void> {
  const project = "shop";
  await memory.transcriptImport({ paths: [EXAMPLE_TRANSCRIPTS] });
  await memory.retain({
    project,
    text: "The API port is 8080.",
    observation_date: "2026-01-10",
    idempotency_key: "first",
  });
  await memory.retain({
    project,
    text: "The API port is 9090.",
    observation_date: "2026-05-10",
    user_id: "u1",
  });
  const [mistake] = (await memory.retain({ project, text: "Staging has a read replica." })).memories;
  await memory.retract({ id: mistake?.id });
  const content =
    "Please add a gift card field. We decided to keep totals in cents. Never edit the generated files.";
  await memory.retain({ project, session_id: "planning", messages: [{ role: "user", content }] });
  await memory.sessionSummarize({ project, session_id: "planning" });
  await memory.codeChangeRecord({
    project,
    files: ["src/cart.ts"],
    intent: "Keep totals in cents",
    constraints: ["No floats"],
  });
  await memory.memoryConsolidate();

  const { id } = await memory.playbookSave({ ...XPATH_PLAYBOOK, project });
  await memory.lessonApprove({ id });
  const { receipt } = await memory.playbookRecall({
    project,
    session_id: "s1",
    query: XPATH_PLAYBOOK.symptom,
    environment: { renderer: "dom" },
  });
  await memory.outcomeReport({ receipt, outcome: "succeeded" });
  await memory.lessonEdit({ id, title: "Prefer a full XPath" });
}

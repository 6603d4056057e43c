import { dot, unit } from "../../src/adapters/db/search/vector-math.ts";
import { open } from "../../src/index.ts";
import { openBackend } from "../../src/sdk/open-backend.ts";
import { operationsOf } from "../../src/surfaces/http/authenticate.ts";
import { createDatabase, runSql } from "../../test/support/postgres-server.ts";
import { type History, readLocomo } from "../recall/datasets.ts";
import { DIMENSIONS, embedder, vectorOf, type Workload } from "../speed/workload.ts";
import { percentile, type Row, whole } from "./row.ts";

const VECTORS = 10_000;
const VECTOR_QUERIES = 100;

export async function locomoRows(data: string): Promise<Row[]> {
  const histories = readLocomo(data);
  const [sqlite = [], postgres = []] = await onEach(async (db) => {
    const shares: number[] = [];
    for (const [index, history] of histories.entries())
      shares.push(...(await evidenceShares(db, `talk-${index}`, history)));
    return shares;
  });
  const [before, after] = [100 * mean(sqlite), 100 * mean(postgres)];
  const same = sqlite.filter((share, index) => share === postgres[index]).length;
  return [
    {
      measure: "LoCoMo evidence recall@10, no model: SQLite, and PostgreSQL",
      result: `${before.toFixed(1)} and ${after.toFixed(1)}; the same on ${whole(same)} of ${whole(sqlite.length)} questions`,
      target: "within 2 points",
      met: Math.abs(before - after) <= 2,
    },
  ];
}

/** For each question, the share of its evidence in the first ten results. */
async function evidenceShares(
  db: string,
  tenant: string,
  { sessions, questions }: History,
): Promise<number[]> {
  const memory = await open({ db, tenant, now: () => new Date("2025-01-01") });
  const labels = new Map<string, string | undefined>();
  for (const [index, { date, turns }] of sessions.entries()) {
    if (turns.length === 0) continue;
    const messages = turns.map(({ label, ...message }) => message);
    const { memories } = await memory.retain({
      messages,
      observation_date: date,
      session_id: `session-${index}`,
    });
    for (const [turn, { id }] of memories.entries()) labels.set(id, turns[turn]?.label);
  }
  const shares: number[] = [];
  for (const { text, evidence } of questions) {
    const found = (await memory.recall({ query: text, limit: 10 })).results.map(({ id }) => labels.get(id));
    shares.push(mean(evidence.map((label) => Number(found.includes(label)))));
  }
  await memory.close();
  return shares;
}

export async function vectorRows(workload: Workload): Promise<Row[]> {
  const texts = workload.texts(0, VECTORS);
  const vectors = texts.map((text) => unit(vectorOf(text)));
  const results = await onEach(async (db) => {
    const { database, runtimeFor } = await openBackend({ db, embedder });
    const runtime = await runtimeFor("vectors", { name: "bench", role: "agent" });
    for (let start = 0; start < VECTORS; start += 500) {
      const messages = texts.slice(start, start + 500).map((content) => ({ role: "user", content }));
      await operationsOf(runtime).retain({ messages, infer: false });
    }
    if (db !== ":memory:") await runSql(db, "analyze");
    const collection = await runtime.store.search.collection({});
    const [shares, times]: [number[], number[]] = [[], []];
    for (const query of workload.queries.slice(0, VECTOR_QUERIES)) {
      const vector = unit(vectorOf(query));
      const start = performance.now();
      const { nearest } = await collection.similarTo({
        model: embedder.name,
        vector,
        limit: 200,
        admits: () => true,
      });
      times.push(performance.now() - start);
      const exact = vectors.map((other) => dot(vector, other));
      const tenth = exact.toSorted((a, b) => b - a)[9] as number;
      shares.push(
        nearest.slice(0, 10).filter(({ entry }) => (exact[entry.slot] as number) >= tenth).length / 10,
      );
    }
    await database.close();
    return `${(100 * mean(shares)).toFixed(1)}% in ${percentile(times, 0.5).toFixed(1)} ms`;
  });
  const measure = `The ten nearest of ${whole(VECTORS)} vectors (${DIMENSIONS} dimensions): SQLite, and PostgreSQL`;
  return [{ measure, result: results.join(", and ") }];
}

async function onEach<T>(work: (db: string) => Promise<T>): Promise<T[]> {
  const { url, drop } = await createDatabase();
  try {
    return [await work(":memory:"), await work(url)];
  } finally {
    await drop();
  }
}

function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import type { Subject } from "./subjects.ts";
import { DIMENSIONS, vectorOf } from "./workload.ts";

/** mem0 with its default store in `folder`, given its vectors in this process so that it pays for no request. */
export async function mem0(folder: string): Promise<Subject> {
  let requests = 0;
  const mock = createServer((_, response) => {
    requests++;
    response.writeHead(400).end();
  }).listen(0, "127.0.0.1");
  await once(mock, "listening");
  const baseURL = `http://127.0.0.1:${(mock.address() as AddressInfo).port}/v1`;
  Object.assign(process.env, { MEM0_TELEMETRY: "false", MEM0_DIR: folder, OPENAI_BASE_URL: baseURL });

  // Only now, because it reads those variables as it loads.
  const { Memory } = await import("mem0ai/oss");
  const model = {
    embedQuery: async (text: string) => vectorOf(text),
    embedDocuments: async (texts: string[]) => texts.map(vectorOf),
  };
  const historyDbPath = join(folder, "history.db");
  const memory = new Memory({
    embedder: { provider: "langchain", config: { model, baseURL } },
    llm: { provider: "openai", config: { apiKey: "unused", baseURL } },
    vectorStore: {
      provider: "memory",
      config: { dimension: DIMENSIONS, dbPath: join(folder, "vectors.db") },
    },
    historyDbPath,
    historyStore: { provider: "sqlite", config: { historyDbPath } },
  });

  return {
    write: (texts, userId) =>
      memory.add(
        texts.map((content) => ({ role: "user", content })),
        { userId, infer: false },
      ),
    recall: async (query, user_id) =>
      (await memory.search(query, { topK: 10, filters: { user_id } })).results.length,
    async close() {
      mock.close();
      if (requests > 0) throw new Error(`mem0 made ${requests} requests, which its timings would include.`);
    },
  };
}

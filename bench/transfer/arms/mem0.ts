import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { type Memory, MOST_ADVICE } from "../memory.ts";
import { DIMENSIONS, type Embed, queryOf } from "./embedding.ts";

/** In a variable, because the package is absent when types are checked. */
const ENTRY = "mem0ai/oss";
const AGENT = "scripted-agent";

/** mem0 holding the lessons as written, for one agent across projects. Its endpoints are a local server that refuses. */
export async function mem0(folder: string, embed: Embed): Promise<Memory> {
  const refusing = createServer((_, response) => response.writeHead(400).end()).listen(0, "127.0.0.1");
  await once(refusing, "listening");
  const baseURL = `http://127.0.0.1:${(refusing.address() as AddressInfo).port}/v1`;
  Object.assign(process.env, { MEM0_TELEMETRY: "false", MEM0_DIR: folder, OPENAI_BASE_URL: baseURL });

  const peer = await import(ENTRY);
  const model = {
    embedQuery: embed,
    embedDocuments: (texts: string[]) => Promise.all(texts.map(embed)),
  };
  const store = new peer.Memory({
    llm: { provider: "openai", config: { apiKey: "unused", baseURL } },
    embedder: { provider: "langchain", config: { model, baseURL } },
    vectorStore: {
      provider: "memory",
      config: { dimension: DIMENSIONS, dbPath: join(folder, "vectors.db") },
    },
    disableHistory: true,
  });
  return {
    async train(_, lessons) {
      for (const { text } of lessons)
        await store.add([{ role: "user", content: text }], { agentId: AGENT, infer: false });
    },
    async advise(_, failure) {
      const { results } = await store.search(queryOf(failure), {
        topK: MOST_ADVICE,
        filters: { agent_id: AGENT },
      });
      return results.map(({ id, memory }: { id: string; memory: string }) => ({ id, text: memory }));
    },
    close: async () => void refusing.close(),
  };
}

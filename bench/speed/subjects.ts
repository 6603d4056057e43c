import { open } from "../../src/index.ts";
import { embedder } from "./workload.ts";

/** A memory under test, through its public interface. */
export interface Subject {
  /** Resolves when the texts are on disk. */
  write(texts: string[], user: string): Promise<unknown>;
  /** Resolves to the number of results, of ten asked for. */
  recall(query: string, user: string): Promise<number>;
  close(): Promise<void>;
}

export async function hardwon(
  db: string,
  { vectors, infer = false }: { vectors: boolean; infer?: boolean },
): Promise<Subject> {
  const memory = await open({ db, embedder: vectors ? embedder : "none" });
  return {
    write: (texts, user_id) =>
      texts.length === 1
        ? memory.retain({ text: texts[0], user_id, infer })
        : memory.retain({ messages: texts.map((content) => ({ role: "user", content })), user_id, infer }),
    recall: async (query, user_id) => (await memory.recall({ query, user_id })).results.length,
    close: () => memory.close(),
  };
}

import Sqlite from "better-sqlite3";
import type { Answer } from "./ask.ts";
import type { History } from "./datasets.ts";

/** The baseline: SQLite's FTS5 with Porter stemming, any word of the question, ranked by BM25. */
export function askPlainFts({ sessions, questions }: History, limit: number): Answer[] {
  const db = new Sqlite(":memory:");
  db.exec("create virtual table turns using fts5 (text, label unindexed, tokenize=porter)");
  const insert = db.prepare("insert into turns values (?, ?)");
  for (const { name, role, content, label } of sessions.flatMap((session) => session.turns)) {
    insert.run(`${name ?? role}: ${content}`, label);
  }
  const search = db.prepare("select label from turns where turns match ? order by rank limit ?").pluck();
  const answers = questions.map((question) => {
    const anyWord = (question.text.match(/\w+/g) ?? []).map((word) => `"${word}"`).join(" OR ");
    return { question, labels: search.all(anyWord, limit) as string[] };
  });
  db.close();
  return answers;
}

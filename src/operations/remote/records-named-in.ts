import type { Store } from "../../core/ports/store.ts";

/** A record that a call points to. `project_id` is null for one of no project. */
export interface Reference {
  project_id: string | null;
  isLesson?: boolean;
}

/** What callers word themselves. It is stored or matched, and never followed to a record. */
const FREE_FORM = new Set([
  ...["metadata", "messages", "environment", "task", "steps", "events", "input"],
  ...["text", "query", "lessons", "memories", "idempotency_key"],
]);
const RECORD_ID = /^(?:mem|les|run)_[\w.]+$/;

/** The stored memories, runs, lessons and receipts that `input` names, in any field and at any depth. */
export async function recordsNamedIn(store: Store, input: object): Promise<Reference[]> {
  const texts = textsIn(input);
  const ids = [...new Set(texts.map(({ text }) => text).filter((text) => RECORD_ID.test(text)))];
  const records: Reference[] = [];
  if (ids.length > 0) records.push(...(await store.memories.get(ids)), ...(await store.runs.get(ids)));
  for (const id of ids.filter((each) => each.startsWith("les_"))) {
    const lesson = await store.lessons.get(id);
    if (lesson) records.push({ project_id: lesson.project_id, isLesson: true });
  }
  for (const { field, text } of texts) {
    if (field === "receipt") records.push(...(await store.exposures.problems({ receipt: text })));
  }
  return records;
}

/** What is stored of the sessions that `input` would add to or cite. */
export async function sessionsNamedIn(
  store: Store,
  { session_id, run_id, evidence }: Record<string, unknown>,
): Promise<Reference[]> {
  const cited = textsIn({ evidence })
    .filter(({ field }) => field === "evidence" || field === "session_id")
    .map(({ text }) => text);
  const records: Reference[][] = [];
  for (const session of new Set([session_id, run_id, ...cited])) {
    if (typeof session !== "string") continue;
    records.push(
      await store.runs.bySession(session),
      await store.exposures.problems({ session_id: session }),
    );
    if (cited.includes(session)) records.push(await store.memories.list({ session_id: session }));
  }
  return records.flat();
}

function textsIn(value: unknown, field = ""): { field: string; text: string }[] {
  if (typeof value === "string") return [{ field, text: value }];
  if (Array.isArray(value)) return value.flatMap((item) => textsIn(item, field));
  if (value === null || typeof value !== "object") return [];
  return Object.entries(value).flatMap(([name, inner]) => (FREE_FORM.has(name) ? [] : textsIn(inner, name)));
}

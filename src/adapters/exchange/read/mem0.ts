import { type Fields, fieldsOf, isFields, stringOf } from "../../../core/fields.ts";
import { fieldsByLine } from "../front-matter.ts";
import { type Item, lineBreaksIn, type Reading } from "../reading.ts";

const WRAPPERS = ["results", "memories", "items"];
const RECORD_HEAD = /^---[ \t]*\n(id:.*\n(?:[a-z_]+:.*\n){1,20})---[ \t]*$/gm;

/** Listings of any API version, one page or many, and OpenMemory's backups. */
export function readMem0Document(document: unknown): Reading | undefined {
  const records = recordsIn(document, {});
  const isEmptyListing = records.length === 0 && isFields(document);
  if (!isEmptyListing && !records.some(isMemory)) return undefined;
  return { format: "mem0", items: records.map((record, index) => itemOf(`item ${index + 1}`, record)) };
}

/** The coding plugin's export: front matter and a text, over and over. */
export function readMem0Markdown(text: string): Reading | undefined {
  const heads = [...text.matchAll(RECORD_HEAD)].filter(([head]) => head.includes("\ncreated_at:"));
  if (heads.length === 0) return undefined;
  let line = 1;
  const items = heads.map((head, index) => {
    line += lineBreaksIn(text.slice(heads[index - 1]?.index ?? 0, head.index));
    const { id, created_at, categories, ...metadata } = fieldsByLine(head[1] ?? "");
    return itemOf(`line ${line}`, {
      id,
      created_at,
      memory: text.slice(head.index + head[0].length, heads[index + 1]?.index).trim(),
      categories: categories ? categories.split(",").map((name) => name.trim()) : undefined,
      metadata: Object.fromEntries(Object.entries(metadata).filter(([, value]) => value !== "")),
    });
  });
  return { format: "mem0", items };
}

/** An OpenMemory backup gives its user's name once, and a database id in each record. */
function recordsIn(value: unknown, owner: Fields): Fields[] {
  if (Array.isArray(value)) return value.flatMap((each) => recordsIn(each, owner));
  const fields = fieldsOf(value);
  const list = WRAPPERS.map((name) => fields[name]).find(Array.isArray);
  if (!list) return [{ ...fields, ...owner }];
  const { user_id } = fieldsOf(fields.user);
  return recordsIn(
    list,
    "export_meta" in fields ? { app_id: null, ...(user_id !== undefined && { user_id }) } : owner,
  );
}

function isMemory(record: Fields): boolean {
  const hasMarks = "id" in record && ["memory", "state", "user_id", "hash"].some((name) => name in record);
  return (
    (hasMarks && !("title" in record)) || stringOf(record.memory, fieldsOf(record.data).memory) !== undefined
  );
}

function textOf({ memory, data, content, text }: Fields): string | undefined {
  return stringOf(memory, fieldsOf(data).memory, content, text, data);
}

function itemOf(at: string, record: Fields): Item {
  const field = (name: string): unknown =>
    record[name] ?? record[name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase())];
  const name = (key: string): string | undefined =>
    typeof field(key) === "number" ? String(field(key)) : stringOf(field(key));
  const text = textOf(record);
  if (!text?.trim()) return { at, skipped: "it has no text" };
  if (record.event === "DELETE" || [record.state, field("lifecycle_state")].includes("deleted")) {
    return { at, skipped: "it was deleted in mem0" };
  }

  const kept = {
    mem0_id: name("id"),
    categories: record.categories ?? undefined,
    expiration_date: name("expiration_date"),
  };
  const memory = {
    text,
    id: name("id"),
    observation_date: field("created_at") || field("timestamp") || field("updated_at") || undefined,
    user_id: name("user_id"),
    agent_id: name("agent_id"),
    session_id: name("run_id") ?? name("session_id"),
    metadata: { ...kept, ...fieldsOf(record.metadata ?? record.metadata_) },
  };
  return { at, memory, app: name("app_id") };
}

import { createHash } from "node:crypto";
import { mkdir, open, rename, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { z } from "zod";
import { codeOf, HardwonError, messageOf } from "../../../core/errors.ts";
import { newId } from "../../../core/ids.ts";
import type { Dump, DumpBatch, DumpRow } from "../../../core/ports/store.ts";
import { readRecords } from "../../transcripts/json/read-records.ts";
import { refuseNewerFormat } from "../migrate.ts";
import { FORMAT_VERSION } from "../migrations/index.ts";

// A dump is JSON Lines: a header, a line for each row, and a last line that vouches for the rows.

const KIND = "hardwon-store";
const BATCH_ROWS = 250;
const BATCH_CHARACTERS = 4_000_000;

const bytesSchema = z.object({ base64: z.string() }).transform(({ base64 }) => Buffer.from(base64, "base64"));
const headerSchema = z.object({ kind: z.literal(KIND), format: z.int() });
const rowSchema = z.object({
  table: z.string(),
  row: z.record(z.string(), z.union([z.string(), z.null(), z.number(), bytesSchema])),
});
const endSchema = z.object({ sha256: z.string() });

/** Writes what `produce` hands over, for the owner alone. The file appears whole or not at all. */
export async function writeDump(
  path: string,
  about: Record<string, string>,
  produce: (write: (batch: DumpBatch) => Promise<void>) => Promise<void>,
): Promise<void> {
  const unfinished = `${path}.${newId("part")}`;
  const hash = createHash("sha256");
  try {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    const file = await open(unfinished, "ax", 0o600);
    try {
      await file.appendFile(lineOf({ kind: KIND, format: FORMAT_VERSION, ...about }));
      await produce(({ table, rows }) => {
        const lines = rows.map((row) => lineOf({ table, row: encoded(row) })).join("");
        hash.update(lines);
        return file.appendFile(lines);
      });
      await file.appendFile(lineOf({ sha256: hash.digest("hex") }));
      await file.sync();
      await file.close();
      await rename(unfinished, path);
    } finally {
      await file.close();
      await rm(unfinished, { force: true });
    }
  } catch (error) {
    if (!(error instanceof Error && "syscall" in error)) throw error;
    throw new HardwonError(
      "unavailable",
      `Can't write ${path} (${codeOf(error)}).`,
      "Check the folder and its free space.",
    );
  }
}

/** Whether the file begins as a dump does. A path that can't be read is none. */
export async function isStoreDump(path: string): Promise<boolean> {
  try {
    for await (const record of readRecords(path)) {
      return "value" in record && headerSchema.safeParse(record.value).success;
    }
    return false;
  } catch (error) {
    if (codeOf(error) === undefined) throw error;
    return false;
  }
}

/** Reads the file through once, so that a damaged one is refused before any store is opened. */
export async function openDump(path: string): Promise<Dump> {
  const reading = readBatches(path);
  for (;;) {
    const { done, value } = await reading.next();
    if (done) return { digest: value, batches: () => readBatches(path) };
  }
}

/** Returns the rows' digest, and throws at the latest after the last batch if anything is amiss. */
async function* readBatches(path: string): AsyncGenerator<DumpBatch, string> {
  const hash = createHash("sha256");
  let batch: DumpBatch | undefined;
  let characters = 0;
  let vouched: string | undefined;
  for await (const { value, line } of linesAfterHeader(path)) {
    if (vouched !== undefined) throw damaged(path, `line ${line} comes after its end`);
    const { data } = rowSchema.safeParse(value);
    if (
      batch &&
      (batch.table !== data?.table || batch.rows.length === BATCH_ROWS || characters > BATCH_CHARACTERS)
    ) {
      yield batch;
      [batch, characters] = [undefined, 0];
    }
    if (!data) {
      vouched = endSchema.safeParse(value).data?.sha256;
      if (vouched === undefined) throw damaged(path, `line ${line} is no row`);
      continue;
    }
    const text = lineOf(value);
    hash.update(text);
    characters += text.length;
    batch ??= { table: data.table, rows: [] };
    batch.rows.push(data.row);
  }
  if (vouched === undefined) throw damaged(path, "it is cut off");
  if (vouched !== hash.digest("hex")) throw damaged(path, "its rows don't match its checksum");
  return vouched;
}

async function* linesAfterHeader(path: string): AsyncIterable<{ value: unknown; line: number }> {
  let format: number | undefined;
  try {
    for await (const record of readRecords(path)) {
      if (format === undefined) {
        format = headerSchema.safeParse("value" in record && record.value).data?.format;
        if (format === undefined) break;
        refuseNewerFormat(format);
      } else if ("value" in record) yield record;
      else if ("broken" in record) throw damaged(path, `line ${record.line} is broken or cut off`);
    }
  } catch (error) {
    if (error instanceof HardwonError) throw error;
    const code = codeOf(error) === "ENOENT" ? "not_found" : "invalid_input";
    throw new HardwonError(code, `Can't read ${path}: ${messageOf(error)}.`, "Check the path.");
  }
  if (format !== undefined) return;
  throw new HardwonError(
    "invalid_input",
    `${path} is not the dump of a store.`,
    "Make one with `hardwon export`.",
  );
}

function encoded(row: DumpRow): Record<string, unknown> {
  const entries = Object.entries(row).map(([column, value]) => [
    column,
    value instanceof Uint8Array ? { base64: Buffer.from(value).toString("base64") } : value,
  ]);
  return Object.fromEntries(entries);
}

function lineOf(value: unknown): string {
  return `${JSON.stringify(value)}\n`;
}

function damaged(path: string, cause: string): HardwonError {
  return new HardwonError(
    "invalid_input",
    `The dump ${path} is damaged: ${cause}.`,
    "Nothing was changed. Export it again.",
  );
}

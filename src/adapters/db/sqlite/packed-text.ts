import { deflateRawSync, inflateRawSync } from "node:zlib";

/** A shorter text gains too little to pay for the time. */
const SHORTEST_PACKED = 400;

/** What SQLite keeps of a tool's output. It compresses nothing by itself, as PostgreSQL does. */
export function packText(text: string): string | Buffer {
  return text.length < SHORTEST_PACKED ? text : deflateRawSync(text);
}

/** Every query's rows pass through here, so that no reader needs to know: a `text` that is bytes was packed. */
export function unpackTexts<Row>(rows: Row[]): Row[] {
  for (const row of rows as { text?: unknown }[])
    if (Buffer.isBuffer(row.text)) row.text = inflateRawSync(row.text).toString();
  return rows;
}

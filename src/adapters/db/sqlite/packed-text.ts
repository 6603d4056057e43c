import { brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";

/** A shorter text gains too little to pay for the time. */
const SHORTEST_PACKED = 160;
/** A higher quality or a wider window takes longer, and gains little on texts this short. */
const PARAMETERS = { [constants.BROTLI_PARAM_QUALITY]: 5, [constants.BROTLI_PARAM_LGWIN]: 16 };
/** Most results fit this. Node takes a buffer so small from its pool, and would allocate a larger one for each text. */
const chunkSize = 4000;

/** What SQLite keeps of a long text. It compresses nothing by itself, as PostgreSQL does. */
export function packText(text: string): string | Buffer {
  return text.length < SHORTEST_PACKED ? text : brotliCompressSync(text, { params: PARAMETERS, chunkSize });
}

export function unpackText(stored: unknown): unknown {
  return Buffer.isBuffer(stored) ? brotliDecompressSync(stored, { chunkSize }).toString() : stored;
}

/** Every query's rows pass through here, so that no reader needs to know: a `text` that is bytes was packed. */
export function unpackTexts<Row>(rows: Row[]): Row[] {
  for (const row of rows as { text?: unknown }[])
    if (Buffer.isBuffer(row.text)) row.text = unpackText(row.text);
  return rows;
}

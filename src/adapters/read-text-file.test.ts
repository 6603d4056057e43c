import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { temporaryFolder } from "../../test/support/temporary-folder.ts";
import { decodeText } from "./decode-text.ts";
import { MEGABYTE, readTextFile } from "./read-text-file.ts";

const read = (content) => readTextFile(join(temporaryFolder({ file: content }), "file"), 2 * MEGABYTE);
const bytes = (text) => Buffer.from(text, "latin1");

test.each([
  ["the signs that Windows-1252 has and Latin-1 lacks", "\x935 \x80\x94 \x96 ok", "“5 €” – ok"],
  ["Windows-1252 with a pair of bytes that is valid UTF-8", "\x84Gru\xdf\x93 f\xfcr dich", "„Gruß“ für dich"],
  ["UTF-8 with a damaged byte", "caf\xc3\xa9 \xff ok", "café \ufffd ok"],
  ["UTF-8 that holds replacement characters", "a \xef\xbf\xbd\xef\xbf\xbd b", "a \ufffd\ufffd b"],
])("reads %s", async (_what, saved, text) => {
  expect([decodeText(bytes(saved)), await read(bytes(saved))]).toEqual([text, text]);
});

test("a line ending may span two chunks, and the encoding may show only in a later one", async () => {
  const text = await read(bytes(`${"a".repeat(MEGABYTE - 1)}\r\ncaf\xe9 \x80\r`));
  expect(text.slice(MEGABYTE - 2)).toBe("a\ncafé €\n");
});

test.each([
  ["too_large", "more than 2 MB", gzipSync("a".repeat(3 * MEGABYTE))],
  ["invalid_input", "damaged or cut off", gzipSync("Some text").subarray(0, 15)],
  ["invalid_input", "workbook", bytes("PK\x03\x04\x14\0")],
  ["invalid_input", "zstd", bytes("\x28\xb5\x2f\xfd\x04")],
])("refuses with %s: %s", async (code, cause, content) => {
  await expect(read(content)).rejects.toMatchObject({ code, message: expect.stringContaining(cause) });
});

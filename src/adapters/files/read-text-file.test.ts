import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { temporaryFolder } from "../../../test/support/temporary-folder.ts";
import { decodeText } from "./decode-text.ts";
import { MEGABYTE, readTextFile } from "./read-text-file.ts";

const read = (content) => readTextFile(join(temporaryFolder({ file: content }), "file"), 2 * MEGABYTE);
const bytes = (text) => Buffer.from(text, "latin1");

const TEXT = "“5 €” at the café \ufffd";

test.each([
  ["UTF-8", Buffer.from(TEXT)],
  ["UTF-8 with a mark", Buffer.from(`\ufeff${TEXT}`)],
  ["UTF-16LE with a mark", Buffer.from(`\ufeff${TEXT}`, "utf16le")],
  ["UTF-16BE with a mark", Buffer.from(`\ufeff${TEXT}`, "utf16le").swap16()],
])("reads %s", async (_what, saved) => {
  expect([decodeText(saved, "file"), await read(saved)]).toEqual([TEXT, TEXT]);
});

test.each([
  ["Windows-1252", "\x84Gru\xdf\x93 f\xfcr dich"],
  ["UTF-8 with three damaged bytes", "caf\xc3\xa9 \xff\xff\xff ok"],
  ["UTF-8 that ends inside a character", "caf\xc3"],
  ["UTF-16 that ends inside a character", "\xff\xfea\0b"],
])("names a file in %s, and says how to save it", async (_what, saved) => {
  const message = /file is not valid UTF-\w+: save it as UTF-8/;
  expect(() => decodeText(bytes(saved), "file")).toThrow(message);
  await expect(read(bytes(saved))).rejects.toThrow(message);
});

test.each([
  ["a line ending", "\r\n€\r", "a\n€\n"],
  ["a character", "€", "a€"],
])("%s may span two chunks", async (_what, end, expected) => {
  expect((await read("a".repeat(MEGABYTE - 1) + end)).slice(MEGABYTE - 2)).toBe(expected);
});

test.each([
  ["too_large", "more than 2 MB", gzipSync("a".repeat(3 * MEGABYTE))],
  ["invalid_input", "damaged or cut off", gzipSync("Some text").subarray(0, 15)],
  ["invalid_input", "workbook", bytes("PK\x03\x04\x14\0")],
  ["invalid_input", "zstd", bytes("\x28\xb5\x2f\xfd\x04")],
])("refuses with %s: %s", async (code, cause, content) => {
  await expect(read(content)).rejects.toMatchObject({ code, message: expect.stringContaining(cause) });
});

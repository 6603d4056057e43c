import { readFile } from "node:fs/promises";
import { codeOf, HardwonError } from "../../core/errors.ts";
import { decodeText, encodingOf } from "./decode-text.ts";
import { replaceFile } from "./replace-file.ts";

/** A file that is edited where it lies. It keeps its encoding, its line endings, its mode and every untouched byte. */
export class TextFile {
  readonly path: string;
  /** With its own line endings, and without a byte order mark. Empty if there is no file yet. */
  readonly text: string;
  readonly #bytes: Buffer;

  private constructor(path: string, bytes: Buffer) {
    this.path = path;
    this.#bytes = bytes;
    this.text = decodeText(bytes, path);
  }

  /** Throws `UnreadableFile` for bytes that aren't valid, which would not survive an edit. */
  static async open(path: string): Promise<TextFile> {
    const bytes = await readFile(path).catch((cause) => {
      if (codeOf(cause) === "ENOENT") return Buffer.alloc(0);
      const hint = "Check the path and its permissions.";
      throw new HardwonError("unavailable", `Can't read ${path} (${codeOf(cause)}).`, hint, { cause });
    });
    return new TextFile(path, bytes);
  }

  /** Puts `text` in place of a span of its own, atomically. Returns false, and writes nothing, if that changes nothing. */
  splice({ start, end }: { start: number; end: number }, text: string): boolean {
    const lineEnding = /\r\n?|\n/.exec(this.text)?.[0] ?? "\n";
    const edited = this.text.slice(0, start) + text.replace(/\r\n?|\n/g, lineEnding) + this.text.slice(end);
    if (edited === this.text) return false;
    const mark = this.#bytes.subarray(0, this.#bytes.length - this.#encode(this.text).length);
    replaceFile(this.path, Buffer.concat([mark, this.#encode(edited)]));
    return true;
  }

  replace(text: string): boolean {
    return this.splice({ start: 0, end: this.text.length }, text);
  }

  #encode(text: string): Buffer {
    const encoding = encodingOf(this.#bytes);
    return encoding === "utf-16be" ? Buffer.from(text, "utf-16le").swap16() : Buffer.from(text, encoding);
  }
}

import { readFile } from "node:fs/promises";
import { codeOf, HardwonError } from "../../../core/errors.ts";
import { encodingOf } from "../../decode-text.ts";
import { replaceFile } from "../../replace-file.ts";
import type { Span } from "../marked-block.ts";
import { withUnixLines } from "../reading.ts";

/** A file that is edited where it lies. It keeps its encoding, its line endings, its mode and every untouched byte. */
export class TextFile {
  readonly path: string;
  /** With its own line endings, and without a byte order mark. Empty if there is no file yet. */
  readonly text: string;
  readonly #bytes: Buffer;
  readonly #encoding: string;

  private constructor(path: string, bytes: Buffer) {
    this.path = path;
    this.#bytes = bytes;
    this.#encoding = bytes.length === 0 ? "utf-8" : encodingOf(bytes);
    this.text = new TextDecoder(this.#encoding).decode(bytes);
  }

  static async open(path: string): Promise<TextFile> {
    try {
      return new TextFile(path, await readFile(path));
    } catch (error) {
      if (codeOf(error) === "ENOENT") return new TextFile(path, Buffer.alloc(0));
      const hint = "Check the path and its permissions.";
      throw new HardwonError("unavailable", `Can't read ${path} (${codeOf(error)}).`, hint, { cause: error });
    }
  }

  /** The bytes as code units, so that a position in it is a position in the file, even where that is damaged. */
  get units(): string {
    if (!this.#isWide) return this.#bytes.toString("latin1").replace(/^\xef\xbb\xbf/, "   ");
    const even = Buffer.from(this.#bytes.subarray(0, this.#bytes.length & ~1));
    return (this.#encoding === "utf-16be" ? even.swap16() : even).toString("utf16le");
  }

  /** Puts `text` in place of a span of `units`, atomically. Returns false, and writes nothing, if that changes nothing. */
  async splice({ start, end }: Span, text: string): Promise<boolean> {
    const width = this.#isWide ? 2 : 1;
    const [before, after] = [this.#bytes.subarray(0, start * width), this.#bytes.subarray(end * width)];
    const bytes = Buffer.concat([before, this.#encode(text), after]);
    if (bytes.equals(this.#bytes)) return false;
    replaceFile(this.path, bytes);
    return true;
  }

  replace(text: string): Promise<boolean> {
    const mark = /^(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)/.exec(this.#bytes.toString("latin1", 0, 3))?.[0] ?? "";
    return this.splice({ start: mark.length / (this.#isWide ? 2 : 1), end: this.#bytes.length }, text);
  }

  get #isWide(): boolean {
    return this.#encoding.startsWith("utf-16");
  }

  #encode(unix: string): Buffer {
    const text = withUnixLines(unix).replaceAll("\n", /\r\n?|\n/.exec(this.text)?.[0] ?? "\n");
    if (this.#encoding === "utf-8") return Buffer.from(text);
    if (this.#encoding === "utf-16le") return Buffer.from(text, "utf16le");
    if (this.#encoding === "utf-16be") return Buffer.from(text, "utf16le").swap16();
    // Markdown reads a numeric reference as the character that Windows-1252 may lack.
    return Buffer.from(
      text.replace(/[^\p{ASCII}\xa0-\xff]/gu, (character) => `&#${character.codePointAt(0)};`),
      "latin1",
    );
  }
}

export function ifCode(...expected: string[]): (error: unknown) => undefined {
  return (error) => {
    if (expected.includes(codeOf(error) ?? "")) return undefined;
    throw error;
  };
}

import { codeOf } from "../../core/errors.ts";
import { UnreadableFile } from "./unreadable-file.ts";

export type Encoding = "utf-8" | "utf-16le" | "utf-16be";

/** The text of a whole file, without its byte order mark. Bytes that aren't valid throw an `UnreadableFile` for `name`. */
export function decodeText(bytes: Uint8Array, name: string): string {
  return decoderFor(bytes, name)(bytes, { stream: false });
}

/** Decodes a file that starts with `head`. While `stream` is set, a chunk may end in the middle of a character. */
export function decoderFor(head: Uint8Array, name: string) {
  const decoder = new TextDecoder(encodingOf(head), { fatal: true });
  return (chunk: Uint8Array | undefined, options: { stream: boolean }): string => {
    try {
      return decoder.decode(chunk, options);
    } catch (cause) {
      if (codeOf(cause) !== "ERR_ENCODING_INVALID_ENCODED_DATA") throw cause;
      const problem = `is not valid ${decoder.encoding.toUpperCase()}: save it as UTF-8`;
      throw new UnreadableFile("invalid_input", name, problem, { cause });
    }
  };
}

/** What a file's byte order mark says. Without one it is UTF-8. */
export function encodingOf([first, second]: Uint8Array): Encoding {
  if (first === 0xff && second === 0xfe) return "utf-16le";
  return first === 0xfe && second === 0xff ? "utf-16be" : "utf-8";
}

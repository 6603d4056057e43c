/** A text file's content however it was saved: UTF-8, UTF-16 or Windows-1252, with or without a byte order mark. */
export function decodeText(bytes: Uint8Array): string {
  const decoder = new TextDecoder(encodingOf(bytes));
  // Unless it streams, Node 20 reads Windows-1252 as Latin-1, which lacks the euro sign, curly quotes and dashes.
  return decoder.decode(bytes, { stream: true }) + decoder.decode();
}

/** The label for `TextDecoder`, judged from a file's first bytes. They may end in the middle of a character. */
export function encodingOf(bytes: Uint8Array): string {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return "utf-16be";
  return narrowEncodingOf(bytes);
}

/** UTF-8 may have a few damaged bytes, and Windows-1252 a few that happen to be valid UTF-8, so the majority decides. */
export function narrowEncodingOf(bytes: Uint8Array): "utf-8" | "windows-1252" {
  if (bytes[0] === 0xef && bytes[1] === 0xbb) return "utf-8";
  const text = new TextDecoder().decode(bytes, { stream: true });
  if (!text.includes("\ufffd")) return "utf-8";
  // A replacement character that the file itself holds is valid, and takes three bytes.
  const written = Buffer.from(bytes).toString("latin1").split("\xef\xbf\xbd").length - 1;
  const beyondAscii = text.replace(/\p{ASCII}+/gu, "");
  const valid = beyondAscii.replaceAll("\ufffd", "").length + written;
  return valid * 2 < beyondAscii.length ? "windows-1252" : "utf-8";
}

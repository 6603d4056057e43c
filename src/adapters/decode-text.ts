/** A text file's content however it was saved: UTF-8, UTF-16 or Windows-1252, with or without a byte order mark. */
export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder(encodingOf(bytes)).decode(bytes);
}

/** The label for `TextDecoder`, judged from a file's first bytes. They may end in the middle of a character. */
export function encodingOf(bytes: Uint8Array): string {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return "utf-16be";
  const text = new TextDecoder().decode(bytes, { stream: true });
  // A few damaged bytes in a UTF-8 file don't make it Windows-1252: that has no valid sequence at all.
  return text.includes("\ufffd") && !/[\u0080-\ufffc]/.test(text) ? "windows-1252" : "utf-8";
}

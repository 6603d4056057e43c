export interface Value {
  text: string;
  start: number;
  end: number;
  quoted: boolean;
}

/** Enough of a value to judge it by. Reading no further keeps a scan linear. */
const REACH = 256;
const OPENING_QUOTE = /(?:[bru](?=["']))?(\\{0,7})("""|'''|["'`“‘])/y;
const CLOSING_QUOTE: Record<string, string> = { "“": "”", "‘": "’" };
const BARE_CHARACTER = String.raw`(?:[^\s"'\x60\\&;,<]|[&;,](?=[^\s"'\\])(?![\w. -]{1,32}=)|<(?![/a-z]))`;
const BARE = new RegExp(`(?:<[\\w -]{1,60}>|${BARE_CHARACTER}){1,${REACH}}`, "y");
const REST = /[^\s"'`\\&;,<]*/y;

/** The value that starts at `at`: a quoted string, also with JSON-escaped quotes or cut off, or one bare word. */
export function readValue(text: string, at: number): Value | undefined {
  OPENING_QUOTE.lastIndex = at;
  const opening = OPENING_QUOTE.exec(text);
  if (opening) return readQuoted(text, OPENING_QUOTE.lastIndex, opening[1] ?? "", opening[2] ?? "");
  BARE.lastIndex = at;
  const bare = BARE.exec(text)?.[0];
  return bare === undefined ? undefined : valueAt(text, at, at + withoutClosers(bare).length, false);
}

/** Where a value that was found to be secret really ends, when it is longer than what was read. */
export function endOf(text: string, value: Value): number {
  if (value.text.length < REACH - 8) return value.end;
  REST.lastIndex = value.end;
  return value.end + (REST.exec(text)?.[0].length ?? 0);
}

function readQuoted(text: string, start: number, escapes: string, quote: string): Value {
  const closer = escapes + (CLOSING_QUOTE[quote] ?? quote);
  const line = text.slice(start, start + REACH).split("\n", 1)[0] ?? "";
  let length = line.indexOf(closer);
  while (length > 0 && line[length - 1] === "\\") length = line.indexOf(closer, length + 1);
  if (length < 0) length = line.search(/[\s"'\\]|$/);
  return valueAt(text, start, start + length, true);
}

/** Drops the punctuation of whatever the value stands in: a full stop, a list's comma, a bracket that it didn't open. */
function withoutClosers(bare: string): string {
  let end = bare.length;
  for (; end > 0; end--) {
    const last = bare.charAt(end - 1);
    const opener = "([{<"[")]}>".indexOf(last)];
    const closes =
      opener === undefined ? ".,:".includes(last) && !bare.endsWith("...", end) : !bare.includes(opener);
    if (!closes) break;
  }
  return bare.slice(0, end);
}

function valueAt(text: string, start: number, end: number, quoted: boolean): Value {
  return { text: text.slice(start, end), start, end, quoted };
}

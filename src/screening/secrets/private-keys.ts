import type { Secret } from "./secret.ts";

const HEADER = /BEGIN [A-Z\d ]{0,24}PRIVATE KEY(?: BLOCK)? ?-{4,5}|Private-Lines: \d{1,3}/g;
const FOOTER = /-{4,5} ?END [A-Z\d ]{0,24}PRIVATE KEY(?: BLOCK)? ?-{4,5}/g;

/** One line of a key, after a real or escaped line break and whatever quoting, diff or line numbering added. */
const BODY_LINE =
  /(?:\s|\\{1,4}[rn]|\\{0,4}["']|[,+>#]|\d{1,6}[\t→:|]){0,48}(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,120}|((?:[A-Za-z\d+/=]|\\\/){1,1024}))/y;
const SHORTEST_LINE = 16;
const FOOTER_REACH = 120;
const LONGEST_KEY = 8192;

/** PEM, OpenSSH, PGP and PuTTY private keys, also when either end was cut off. A header that is only mentioned is no key. */
export function privateKeys(text: string): Secret[] {
  if (!text.includes("PRIVATE KEY") && !text.includes("Private-Lines")) return [];
  const found: Secret[] = [];
  let covered = 0;
  for (const header of text.matchAll(HEADER)) {
    if (header.index < covered) continue;
    const end = endOfKey(text, header.index + header[0].length);
    if (end === undefined) continue;
    const dashes = /-{0,5} ?$/.exec(text.slice(Math.max(0, header.index - 6), header.index))?.[0].length ?? 0;
    found.push({ kind: "private_key", start: header.index - dashes, end });
    covered = end;
  }
  return [...found, ...headlessKeys(text)];
}

function endOfKey(text: string, from: number): number | undefined {
  let end = from;
  let hasBody = false;
  BODY_LINE.lastIndex = from;
  for (let line = BODY_LINE.exec(text); line; line = BODY_LINE.exec(text)) {
    const encoded = line[1];
    if (encoded !== undefined && encoded.length < SHORTEST_LINE) break;
    hasBody ||= encoded !== undefined;
    end = BODY_LINE.lastIndex;
  }
  const [footer] = text.slice(end, end + (hasBody ? LONGEST_KEY : FOOTER_REACH)).matchAll(FOOTER);
  const between = footer ? text.slice(end, end + footer.index) : "";
  const closes =
    footer && (hasBody ? !/[a-z]{2} [a-z]+ [a-z]{2}/.test(between) : /[A-Z]{2}\w{4}|\w{3}\d/.test(between));
  if (closes) return end + footer.index + footer[0].length;
  return hasBody
    ? end + (/^(?:\s|\\n){1,2}[\w+/=]{1,15}$/.exec(text.slice(end, end + 20))?.[0].length ?? 0)
    : undefined;
}

/** The lines above a footer, as `tail` shows them. */
function headlessKeys(text: string): Secret[] {
  const found: Secret[] = [];
  let covered = 0;
  for (const footer of text.matchAll(FOOTER)) {
    const lines = text
      .slice(Math.max(covered, footer.index - LONGEST_KEY), footer.index)
      .split(/(?<=\n|\\n)/);
    const firstOther = lines.findLastIndex((line) => !/^[A-Za-z\d+/=]+(?:\r?\n|\\n)$/.test(line));
    const body = lines.slice(firstOther + 1).join("");
    covered = footer.index + footer[0].length;
    if (body.length >= SHORTEST_LINE)
      found.push({ kind: "private_key", start: footer.index - body.length, end: covered });
  }
  return found;
}

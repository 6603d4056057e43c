import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import Sqlite from "better-sqlite3";
import { unpackTexts } from "../../src/adapters/db/sqlite/packed-text.ts";

/** Each place where one of `words` stands in a file under `folder`, in any letter case, with what surrounds it. */
export function tracesIn(folder: string, words: readonly string[]): string[] {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  return entries
    .filter((entry) => entry.isFile())
    .flatMap((entry) => {
      const path = join(entry.parentPath, entry.name);
      const bytes = readFileSync(path, "latin1").toLowerCase();
      return words.flatMap((word) => {
        const at = bytes.indexOf(word.toLowerCase());
        const around = bytes.slice(Math.max(0, at - 80), at + 80).replace(/[^ -~]+/g, "·");
        return at === -1 ? [] : [`${word} in ${relative(folder, path)}: ${around}`];
      });
    });
}

/** A long text is stored compressed, where no word shows. These are the first bytes of each that holds `word`. */
export function packedWith(db: string, word: string): string[] {
  const file = new Sqlite(db, { readonly: true });
  const rows = file.prepare("select text, text as bytes from memories where typeof(text) = 'blob'").all();
  file.close();
  return unpackTexts(rows as { text: string; bytes: Buffer }[])
    .filter(({ text }) => text.includes(word))
    .map(({ bytes }) => bytes.toString("latin1", 0, 200));
}

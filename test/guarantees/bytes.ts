import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { inflateRawSync } from "node:zlib";
import Sqlite from "better-sqlite3";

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

/** Long tool output is stored deflated, where no word shows. These are the first bytes of each that holds `word`. */
export function deflatedWith(db: string, word: string): string[] {
  const file = new Sqlite(db, { readonly: true });
  const packed = file
    .prepare("select text from memories where typeof(text) = 'blob'")
    .pluck()
    .all() as Buffer[];
  file.close();
  return packed.flatMap((bytes) =>
    inflateRawSync(bytes).includes(word) ? bytes.toString("latin1", 0, 64) : [],
  );
}

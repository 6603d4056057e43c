import type { Stats } from "node:fs";
import { open, readdir, realpath, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { HardwonError } from "../../core/errors.ts";
import type { Skip, TranscriptFile } from "../../core/ports/machine.ts";
import { histories } from "../../hosts/index.ts";
import { encodingOf } from "../files/decode-text.ts";
import { statOf } from "../files/paths.ts";
import { fileProblem } from "../files/unreadable-file.ts";
import { databaseAt } from "./read-database.ts";
import { SPAN_FILE } from "./read-span-file.ts";

/** Raise this when the readers learn to find more, so that unchanged files are read again. */
const READER_VERSION = 4;

const JSON_FILE = /\.(?:json|jsonl|ndjson|traj)(?:\.(?:gz|xz|zip|zst))?$/i;
/** Folders that hold no transcripts, and the files in which macOS keeps another file's attributes. */
const UNRELATED = /^(?:\.git|node_modules|\._.*)$/;
const SIDECARS = histories().flatMap(({ sidecars }) => sidecars ?? []);

interface Listing {
  files: TranscriptFile[];
  skipped: Skip[];
}

/** The files that were named, and those in the named folders that look like JSON. Links are followed, once. */
export async function listTranscripts(paths: readonly string[]): Promise<Listing> {
  const listing: Listing = { files: [], skipped: [] };
  const seen = new Set<string>();

  async function visit(found: string, named: boolean): Promise<void> {
    try {
      const path = await realpath(found);
      if (seen.has(path)) return;
      const stats = await stat(path);
      if (stats.isDirectory()) {
        seen.add(path);
        for (const entry of await entriesOf(path)) await visit(entry, false);
      } else if (
        stats.isFile() &&
        (named ||
          JSON_FILE.test(found) ||
          SPAN_FILE.test(found) ||
          databaseAt(path) ||
          (await startsLikeJson(path)))
      ) {
        seen.add(path);
        listing.files.push({ path, bytes: stats.size, stamp: stampOf(path, stats) });
      } else if (named) listing.skipped.push({ path, reason: "is neither a regular file nor a folder" });
    } catch (error) {
      listing.skipped.push({ path: found, reason: fileProblem(error) });
    }
  }

  for (const path of paths) await visit(await locatePath("paths", path), true);
  return listing;
}

async function entriesOf(folder: string): Promise<string[]> {
  return (await readdir(folder))
    .filter((name) => !UNRELATED.test(name))
    .sort()
    .map((name) => join(folder, name))
    .filter((path) => !SIDECARS.some((sidecar) => sidecar.test(path)));
}

async function startsLikeJson(path: string): Promise<boolean> {
  const file = await open(path);
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(256), 0, 256, 0);
    return /^\s*(?:\[\s*)?\{\s*"/.test(
      new TextDecoder(encodingOf(buffer)).decode(buffer.subarray(0, bytesRead)),
    );
  } finally {
    await file.close();
  }
}

/** A database's newest rows are in its write-ahead log. Reading it may leave an empty one. */
function stampOf(path: string, { size, mtimeMs, ctimeMs }: Stats): string {
  const log = databaseAt(path) && statOf(`${path}-wal`);
  return [READER_VERSION, size, mtimeMs, ctimeMs, ...(log?.size ? [log.size, log.mtimeMs] : [])].join(" ");
}

/** The real path of what the caller named in `field`. A leading `~` is the home folder, as in a shell. */
export async function locatePath(field: string, path: string): Promise<string> {
  try {
    return await realpath(path.replace(/^~(?=$|[\\/])/, () => homedir()));
  } catch (error) {
    throw new HardwonError(
      "invalid_input",
      `${field}: ${path} ${fileProblem(error)}.`,
      "Check the path. Nothing was imported.",
      { cause: error },
    );
  }
}

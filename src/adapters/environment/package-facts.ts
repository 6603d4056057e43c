import type { Detection } from "../../core/ports/machine.ts";
import { stampOf, statOf } from "../files/paths.ts";
import { readCached, writeCached } from "./disk-cache.ts";
import type { PackageFolders } from "./ecosystems/ecosystem.ts";

interface Entry extends Detection {
  stamps: [path: string, stamp: string][];
}

/** A file's times tick coarsely, so one that changed this recently could change again under the same stamp. */
const SETTLING_MS = 50;
const MOST_ENTRIES = 200;

const entries = new Map<string, Entry>();

/**
 * What the nearest package's files say. The answer is kept, in this process and on disk, until one of the paths
 * that it was read from changes. The parsers are loaded only when it must be read again.
 */
export async function packageFacts(folders: PackageFolders): Promise<Detection> {
  const key = JSON.stringify(["package", process.versions.node, folders]);
  const kept = entries.get(key) ?? readCached<Entry>(key);
  if (kept && isCurrent(kept)) return remember(key, kept);

  const [{ ProjectFiles }, { readPackageFacts }] = await Promise.all([
    import("./project-files.ts"),
    import("./read-package-facts.ts"),
  ]);
  const startedAt = Date.now();
  const files = new ProjectFiles();
  const environment = await readPackageFacts(files, folders);
  const entry = { environment, warnings: files.warnings, stamps: [...files.stamps] };
  if (startedAt - files.lastChange < SETTLING_MS) return entry;
  writeCached(key, entry);
  return remember(key, entry);
}

function isCurrent({ stamps }: Entry): boolean {
  return Array.isArray(stamps) && stamps.every(([path, stamp]) => stampOf(statOf(path)) === stamp);
}

function remember(key: string, entry: Entry): Entry {
  if (entries.size >= MOST_ENTRIES) entries.clear();
  entries.set(key, entry);
  return entry;
}

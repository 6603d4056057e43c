import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { userFolders } from "../files/user-folders.ts";

/** Raised whenever what is cached changes its shape or its meaning. */
const CACHE_FORMAT = 3;

/** What an earlier process worked out. An entry that is missing or damaged is only a miss. */
export function readCached<T>(key: string): T | undefined {
  try {
    return JSON.parse(readFileSync(entryPath(key), "utf8"));
  } catch {
    return undefined;
  }
}

/** Whether it was kept. A cache folder that can't be written costs time and changes no answer. */
export function writeCached(key: string, value: unknown): boolean {
  const path = entryPath(key);
  const draft = `${path}.${process.pid}`;
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(draft, JSON.stringify(value), { mode: 0o600 });
    renameSync(draft, path);
    return true;
  } catch {
    return false;
  }
}

function entryPath(key: string): string {
  const name = createHash("sha256").update(`${CACHE_FORMAT}:${key}`).digest("hex").slice(0, 32);
  return join(userFolders().cache, "environments", `${name}.json`);
}

import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

const ABSOLUTE_PATH = /^(?:\/|[A-Za-z]:\\)[^\n]{1,1024}$/;

/** The project's folder, which newer versions note beside the `chats` folder. */
export function notedFolder(transcript: string): string | undefined {
  const [, above] = /^(.*)[\\/]chats[\\/]/.exec(transcript) ?? [];
  const note = above && join(above, ".project_root");
  return note && existsSync(note) ? readFileSync(note, "utf8").trim() : undefined;
}

/** A session names its folder only by a hash. A path that a tool was given may lie under the folder that has it. */
export function folderWithHash(hash: string, values: unknown[]): string | undefined {
  return values
    .filter((value): value is string => typeof value === "string" && ABSOLUTE_PATH.test(value))
    .flatMap((path) => [...path.matchAll(/[\\/]|$/g)].map(({ index }) => path.slice(0, index)))
    .find((folder) => folderHash(folder) === hash);
}

export function folderHash(folder: string): string {
  return createHash("sha256").update(folder).digest("hex");
}

/** What a project is called while only its hash is known. */
export function nameForHash(hash: string): string {
  return `gemini-${hash.slice(0, 12)}`;
}

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gitRepository } from "../support/git-repository.ts";
import { openMemory } from "../support/open-memory.ts";
import { runCli } from "../support/run-cli.ts";
import { temporaryFolder } from "../support/temporary-folder.ts";

/** A clone of one project with a store of its own, seen through the SDK and the command. */
export async function project(files: Record<string, string> = {}) {
  const repository = gitRepository();
  const { folder } = repository;
  repository.git("remote", "add", "origin", "https://example.com/acme/shop.git");
  repository.commit("Start", files);
  const db = join(temporaryFolder(), "store.db");
  const memory = await openMemory({ db, cwd: folder });

  return {
    ...repository,
    db,
    memory,
    cli: (args: string[], options: Parameters<typeof runCli>[1] = {}) =>
      runCli(["--db", db, ...args], { cwd: folder, ...options }),
    bytes: (path: string) => readFileSync(join(folder, path)),
    read: (path: string) => readFileSync(join(folder, path), "utf8"),
    write: (path: string, content: string | Uint8Array) => writeFileSync(join(folder, path), content),
    async approveAll() {
      for (const { id } of (await memory.lessonList({ status: "candidate" })).lessons)
        await memory.lessonApprove({ id });
    },
  };
}

export const SKILL =
  "---\nname: flash-board\ndescription: Flash the test board\nauthor: firmware\n---\n\n# Flashing\n\nHold the reset button first.\n";

// npm run stress [-- --kills N]: real processes, real faults. It exits with 1 if anything was lost or unclear.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { messageOf } from "../../src/core/errors.ts";
import { cutOffStore, fullDisk, hangingModel, newerStore, readOnlyFolder } from "./faults.ts";
import { killWriters } from "./kill-writers.ts";
import { restoreUnderWriters } from "./restore-under-writers.ts";

const { values } = parseArgs({ options: { kills: { type: "string", default: "200" } } });

const trials: Record<string, (folder: string) => Promise<string>> = {
  "Writers killed at random": (folder) => killWriters(folder, Number(values.kills)),
  "Restores while others write": restoreUnderWriters,
  "A full disk": fullDisk,
  "A read-only folder": readOnlyFolder,
  "A cut-off store": cutOffStore,
  "A store from a newer version": newerStore,
  "A model that hangs": hangingModel,
};

for (const [name, trial] of Object.entries(trials)) {
  const folder = mkdtempSync(join(tmpdir(), "hardwon-stress-"));
  try {
    console.log(`ok      ${name}: ${await trial(folder)}`);
  } catch (error) {
    console.log(`FAILED  ${name}: ${messageOf(error)}`);
    process.exitCode = 1;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

import { mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { userFolders } from "../../../adapters/files/user-folders.ts";
import type { runHook } from "./main.ts";
import { readInput } from "./stdio.ts";

const BUNDLE = fileURLToPath(new URL("../hook/main.cjs", import.meta.url));

/**
 * A hook ends before optimised code would pay for itself, so the optimiser's filter lets no function through. And V8
 * usually compiles a pattern twice, to bytecode and then to machine code, where a hook needs only the second.
 * Each flag must be one that can be undone: on Node 22, `--no-opt` changes others for good.
 */
const FLAGS = {
  short_run: "--turbo-filter=~ --regexp-tier-up-ticks=0",
  usual: "--turbo-filter=* --regexp-tier-up-ticks=1",
};

interface Compiled {
  /** The kinds of run whose functions it holds. V8 compiles a function only once it is called. */
  runs: string[];
  code?: Buffer;
}

/** Runs a hook from the bytecode of earlier runs, since compiling takes longer than all else that a hook does. */
export async function startHook(args: readonly string[]): Promise<void> {
  const { size, mtimeMs, ino } = statSync(BUNDLE);
  const build = `${process.version} ${process.arch} ${ino} ${size} ${mtimeMs}`;
  const path = join(userFolders().cache, `hook-${process.version}.bytecode`);
  const compiled = readCompiled(path, build);

  const source = `(function (exports, require, __filename) {${readFileSync(BUNDLE, "latin1")}\n})`;
  const script = withUsualFlags(() => new Script(source, { filename: BUNDLE, cachedData: compiled.code }));
  const bundle = {} as { runHook: typeof runHook };
  const load = createRequire(BUNDLE);
  script.runInThisContext()(bundle, (name: string) => withUsualFlags(() => load(name)), BUNDLE);
  const run = await bundle.runHook(args, withUsualFlags(readInput));

  const runs = script.cachedDataRejected ? [] : compiled.runs;
  if (!runs.includes(run))
    writeCompiled(
      path,
      build,
      [...runs, run],
      withUsualFlags(() => script.createCachedData()),
    );
  // The answer is written, and the host is waiting: no collection of garbage is worth that.
  process.exit();
}

/**
 * Runs `work` under the usual flags, and leaves those of a short run set. V8 accepts cached code only under the flags
 * that it was made with, and Node's own modules come as such code.
 */
function withUsualFlags<T>(work: () => T): T {
  setFlagsFromString(FLAGS.usual);
  try {
    return work();
  } finally {
    setFlagsFromString(FLAGS.short_run);
  }
}

/** A file that is missing, cut short or from another build is only a miss. */
function readCompiled(path: string, build: string): Compiled {
  try {
    const bytes = readFileSync(path);
    const code = bytes.subarray(bytes.indexOf("\n") + 1);
    const header = JSON.parse(bytes.toString("utf8", 0, bytes.length - code.length));
    return header.build === build && header.length === code.length
      ? { runs: header.runs, code }
      : { runs: [] };
  } catch {
    return { runs: [] };
  }
}

/** Whether it was kept. A cache folder that can't be written costs time and changes no answer. */
function writeCompiled(path: string, build: string, runs: string[], code: Buffer): boolean {
  const header = Buffer.from(`${JSON.stringify({ build, runs, length: code.length })}\n`);
  const draft = `${path}.${process.pid}`;
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(draft, Buffer.concat([header, code]), { mode: 0o600, flush: true });
    renameSync(draft, path);
    return true;
  } catch {
    return false;
  }
}

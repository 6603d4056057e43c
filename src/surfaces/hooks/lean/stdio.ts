import { readSync, writeSync } from "node:fs";
import { SECOND } from "../../../core/clock.ts";

// Node's streams take milliseconds to warm up, so they are used only where a plain read or write can't finish the job.

const PATIENCE = 2 * SECOND;
const CHUNK = 65_536;

/** All of stdin. A host that never closes it is not waited for. */
export async function readInput(): Promise<Buffer> {
  // Opening the stream keeps a plain read from blocking, except on Windows.
  const { stdin } = process;
  const chunks: Buffer[] = [];
  if (process.platform === "win32" || !readToEnd(chunks)) await streamToEnd(stdin, chunks);
  return Buffer.concat(chunks);
}

/** Takes what has arrived. False if more may follow. */
function readToEnd(chunks: Buffer[]): boolean {
  try {
    for (;;) {
      const chunk = Buffer.allocUnsafe(CHUNK);
      const length = readSync(0, chunk, 0, CHUNK, null);
      if (length === 0) return true;
      chunks.push(chunk.subarray(0, length));
    }
  } catch {
    return false;
  }
}

function streamToEnd(stdin: NodeJS.ReadStream, chunks: Buffer[]): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(stop, PATIENCE);
    function stop(): void {
      clearTimeout(timer);
      stdin.destroy();
      resolve();
    }
    stdin
      .on("data", (chunk: Buffer) => chunks.push(chunk))
      .once("end", stop)
      .once("error", stop);
  });
}

/** Writes a whole line. A host that has stopped listening is no reason to fail. */
export async function print(to: "stdout" | "stderr", text: string): Promise<void> {
  const bytes = Buffer.from(`${text}\n`);
  const rest = bytes.subarray(writeAtOnce(to === "stdout" ? 1 : 2, bytes));
  if (rest.length > 0)
    await new Promise<void>((resolve, reject) =>
      process[to].once("error", reject).write(rest, () => resolve()),
    );
}

/** How many of the bytes were taken. A console on Windows would show them in its own code page, so it gets none. */
function writeAtOnce(descriptor: number, bytes: Buffer): number {
  try {
    return process.platform === "win32" ? 0 : writeSync(descriptor, bytes);
  } catch {
    return 0;
  }
}

import { buffer } from "node:stream/consumers";
import { decodeText } from "../../adapters/files/decode-text.ts";
import { HardwonError } from "../../core/errors.ts";
import type { GlobalOptions } from "./options.ts";

/** Whether someone can be asked a question. */
export function isInteractive({ json }: GlobalOptions): boolean {
  return Boolean(process.stdin.isTTY && process.stdout.isTTY) && !json;
}

/** Agents run commands without a terminal, so this keeps one from taking a maintainer's step by accident. */
export function requirePerson(what: string, { yes }: GlobalOptions): void {
  if (yes || process.stdin.isTTY) return;
  throw new HardwonError(
    "forbidden",
    `${what} is a maintainer's step, and there is no terminal.`,
    "A maintainer can run it in a terminal, or add --yes in a script.",
  );
}

export async function readStdin(): Promise<string> {
  return decodeText(await buffer(process.stdin), "The text on stdin");
}

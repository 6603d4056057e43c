import { spawn } from "node:child_process";
import { once } from "node:events";
import { homedir } from "node:os";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

/** The built command, as users get it. `npm test` builds it first. */
export const CLI = fileURLToPath(new URL("../../dist/bin/cli.js", import.meta.url));

interface RunOptions {
  cwd?: string;
  stdin?: string | Uint8Array;
  env?: Record<string, string>;
}

/** Runs `hardwon` to its end, with no terminal, in the test's temporary home unless `cwd` is given. */
export async function runCli(args: string[], { cwd = homedir(), stdin = "", env }: RunOptions = {}) {
  const child = spawn(process.execPath, [CLI, ...args], { cwd, env: { ...process.env, ...env } });
  // A command that needs no input may end before it is written.
  child.stdin.on("error", () => undefined).end(stdin);
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  return { code: code as number, stdout, stderr, json: () => JSON.parse(stdout) };
}

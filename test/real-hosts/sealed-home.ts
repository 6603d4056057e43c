import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { networkInterfaces, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { CLI } from "../support/run-cli.ts";
import { workersDone } from "../support/workers.ts";
import { type ModelRequest, type Move, mockModel } from "./mock-model.ts";
import { REAL_HOSTS, type RealHostName } from "./real-hosts.ts";

const LONGEST_RUN = 300_000;

/**
 * A temporary home in which one real coding agent talks to a mock model, with a git project that holds `files`.
 * Programs in it inherit no variable, and it refuses to exist where more than loopback can be reached.
 */
export async function sealedHome(name: RealHostName, files: Record<string, string> = {}) {
  const programs = process.env.REAL_HOSTS_BIN;
  const hasNetwork = Object.values(networkInterfaces()).some((all) => all?.some(({ internal }) => !internal));
  if (!programs || hasNetwork) throw new Error("Real agents run only sealed off: use .ci/with-real-hosts.sh");

  const host = REAL_HOSTS[name];
  const model = await mockModel();
  const root = realpathSync(mkdtempSync(join(tmpdir(), `hardwon-${name}-`)));
  const [home, project, bin] = [join(root, "home"), join(root, "shop"), join(root, "bin")];
  const PATH = [bin, programs, "/usr/bin", "/bin"].join(":");
  const place = { url: model.url, project };
  // A busy machine must not make a hook give up.
  const env = { HOME: home, PATH, SHELL: "/bin/bash", HARDWON_HOOK_PATIENCE: "20", ...host.env(place) };

  writeFiles(home, { ...host.files(place), ".profile": `export PATH=${PATH}\n` });
  writeFiles(project, { "README.md": "# Shop\n", ...files });
  writeFiles(bin, { hardwon: `#!/bin/sh\nexec node '${CLI}' "$@"\n` }, 0o755);
  symlinkSync(process.execPath, join(bin, "node"));
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  for (const step of ["init --quiet --initial-branch=main", "add --all", "commit --quiet --message Start"])
    execFileSync("git", [...identity, ...step.split(" ")], { cwd: project, env });

  async function run(program: string, args: string[]) {
    const child = spawn(program, args, {
      ...{ cwd: project, env, timeout: LONGEST_RUN },
      stdio: ["ignore", "pipe", "pipe"],
    });
    const ended = once(child, "close");
    const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), ended]);
    return { code: code as number | null, stdout, stderr, json: () => JSON.parse(stdout) };
  }

  /** Runs the agent while the model makes `moves`, and returns the request that each reply answered. */
  async function agent(args: string[], moves: Move[]): Promise<ModelRequest[]> {
    const before = model.requests.length;
    model.moves = [...moves];
    const { code, stdout, stderr } = await run(join(`${programs}`, host.program), args);
    if (code !== 0 || model.moves.length > 0) {
      const output = `${stdout.slice(-2000)}\n${stderr.slice(-2000)}`;
      throw new Error(`${name} ended with ${code}, and ${model.moves.length} moves were left:\n${output}`);
    }
    return model.requests.slice(before).filter(({ isAside }) => !isAside);
  }

  return {
    ...{ home, project, env, model, host, run, agent },
    hardwon: (...args: string[]) => run("hardwon", args),
    session: (prompt: string, ...moves: Move[]) => agent(host.session(prompt), moves),
    /** What a user does by hand after `init`. */
    trustHooks: async () => name === "codex" && (await trustCodexHooks(project, env)),
    /** `REAL_HOSTS_KEEP` keeps the folder, with all that the model was told. */
    async close() {
      await model.close();
      await workersDone(home);
      if (process.env.REAL_HOSTS_KEEP) writeFiles(root, { "requests.json": JSON.stringify(model.requests) });
      else rmSync(root, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

export type SealedHome = Awaited<ReturnType<typeof sealedHome>>;

function writeFiles(folder: string, files: Record<string, string>, mode = 0o644): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content, { mode });
  }
}

/** Does what `/hooks` does, through the server that Codex's own interface uses. */
async function trustCodexHooks(cwd: string, env: Record<string, string>): Promise<void> {
  const server = spawn("codex", ["app-server"], { cwd, env, stdio: ["pipe", "pipe", "ignore"] });
  const lines = createInterface(server.stdout)[Symbol.asyncIterator]();

  async function call(method: string, params: object) {
    server.stdin.write(`${JSON.stringify({ id: method, method, params })}\n`);
    for (;;) {
      const { id, result, error } = JSON.parse((await lines.next()).value);
      if (id === method && error) throw new Error(`${method}: ${error.message}`);
      if (id === method) return result;
    }
  }

  try {
    await call("initialize", { clientInfo: { name: "hardwon-tests", version: "1" } });
    const { data } = await call("hooks/list", { cwds: [cwd] });
    const hooks: { key: string; currentHash: string }[] = data[0].hooks;
    const value = Object.fromEntries(
      hooks.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]),
    );
    await call("config/batchWrite", { edits: [{ keyPath: "hooks.state", value, mergeStrategy: "upsert" }] });
  } finally {
    server.stdin.end();
    await once(server, "close");
  }
}

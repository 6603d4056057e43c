import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { expect } from "vitest";
import type { HostName } from "../../src/hosts/names.ts";
import type { Hardwon } from "../../src/index.ts";
import { outputSchema } from "../hosts/host-contracts.ts";
import { HOST_EVENTS, isInstalled } from "../hosts/host-events.ts";
import { gitRepository } from "../support/git-repository.ts";
import { openMemory } from "../support/open-memory.ts";
import { runCli } from "../support/run-cli.ts";
import { temporaryFolder } from "../support/temporary-folder.ts";
import { workersDone } from "../support/workers.ts";

/** A script that fails until it is told its profile. */
const BUILD = `if (!process.argv.includes("--profile")) {
  console.error("error: the following arguments are required: --profile");
  process.exit(2);
}
console.log("built");
`;

export function project(name = "firmware") {
  const repository = gitRepository();
  repository.git("remote", "add", "origin", `https://example.com/acme/${name}.git`);
  repository.commit(`Start ${name}`, { "build.js": BUILD, "src/cart.js": "a\n" });
  return repository;
}

/** A project, and a store and home of the test's own. */
export function workplace() {
  const home = temporaryFolder();
  const db = join(home, "store.db");
  const env: Record<string, string> = {
    HOME: home,
    USERPROFILE: home,
    APPDATA: home,
    LOCALAPPDATA: home,
    HARDWON_DB: db,
    // What these tests check must not depend on how busy the machine is.
    HARDWON_HOOK_PATIENCE: "20",
  };
  const { folder, git } = project();
  return {
    ...{ home, db, env, folder, git },
    open: () => openMemory({ db, cwd: folder }),
    cli: (...args: string[]) => runCli(args, { cwd: folder, env }),
    session: (host: HostName, cwd = folder) => agentSession(host, cwd, env),
  };
}

export async function approvedRule(memory: Pick<Hardwon, "lessonPropose" | "lessonApprove">, title: string) {
  const { id } = await memory.lessonPropose({ kind: "rule", title, body: title });
  return memory.lessonApprove({ id });
}

/** Plays a host: it sends only the events that `init` installs, and holds every answer to that host's contract. */
export function agentSession(host: HostName, cwd: string, env: Record<string, string>) {
  const id = randomUUID();
  const events = HOST_EVENTS[host];
  const notices: string[] = [];

  async function send(payload: Record<string, unknown> & { hook_event_name: string }) {
    const event = payload.hook_event_name;
    expect(isInstalled(host, payload), `${event} is installed`).toBe(true);

    const stdin = JSON.stringify({ ...events.common(id, cwd), ...payload });
    const { code, stdout, stderr } = await runCli(["hook", host], { stdin, env });
    expect(code).toBe(0);
    const output = JSON.parse(host === "cursor" ? stdout : stdout || "{}");
    outputSchema(host, event).parse(output);
    const notice: string = (host === "cursor" ? stderr : output.systemMessage) ?? "";
    if (notice) notices.push(notice);
    const specific = output.hookSpecificOutput ?? {};
    return {
      notice,
      context: (specific.additionalContext ?? output.additional_context ?? "") as string,
      denial: (specific.permissionDecisionReason ?? output.reason ?? output.agent_message) as
        | string
        | undefined,
    };
  }

  /** Really runs the command, unless it is denied. With `result`, it only pretends to. */
  async function run(command: string, result?: { code: number; output: string }) {
    const callId = `call-${randomUUID()}`;
    const before = await send(events.before(command, callId));
    if (before.denial) return { denial: before.denial, before: "", after: "", code: undefined };
    const ran = result ?? execute(command, cwd);
    const after = await send(events.after({ command, id: callId, ...ran }));
    return { denial: undefined, before: before.context, after: after.context, code: ran.code };
  }

  async function sendAll(payloads: { hook_event_name: string }[]) {
    const answers = [];
    for (const payload of payloads) answers.push(await send(payload));
    return answers;
  }

  const endTurn = async (text = "Done.") =>
    (await sendAll(events.stop(text))).map(({ notice }) => notice).join("");

  return {
    ...{ id, notices, send, run },
    start: async () => (await send(events.start())).context,
    prompt: async (text: string) => (await send(events.prompt(text))).context,
    compact: async () => (await send(events.compaction())).context,
    edit: async (path: string) => (await sendAll(events.edit(path))).map(({ context }) => context),
    endTurn,
    /** Ends the turn, and waits for the worker as no host does. */
    async stop(text?: string) {
      const notice = await endTurn(text);
      await workersDone(env.HOME ?? "");
      return notice;
    },
  };
}

function execute(command: string, cwd: string): { code: number; output: string } {
  const { status, stdout, stderr } = spawnSync(command, { cwd, shell: true, encoding: "utf8" });
  return { code: status ?? 1, output: `${stdout}${stderr}`.trim() };
}

import { randomBytes } from "node:crypto";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { MINUTE, SECOND } from "../../core/clock.ts";
import { decoded } from "../../core/fields.ts";
import type { CommandResult } from "../../core/ports/machine.ts";
import { type Model, ModelError, type ModelReply, type ModelRequest } from "../../core/ports/model.ts";
import type { AgentName } from "../../core/reflectors.ts";
import { excerpt } from "../../core/wording.ts";
import { HEADLESS_FOLDER, HEADLESS_VARIABLE, type HeadlessCall } from "../../hosts/headless.ts";
import { HOSTS } from "../../hosts/index.ts";
import { HOST_TITLES } from "../../hosts/names.ts";
import { maskSecrets } from "../../screening/index.ts";
import { inTemporaryFolder } from "../files/in-temporary-folder.ts";
import { statOf } from "../files/paths.ts";
import { runProgram } from "../trials/run-program.ts";

interface AgentLimits {
  timeout_ms?: number | undefined;
  daily_token_cap?: number | undefined;
  /** Stops the run that is under way, and lets it clean up. */
  signal?: AbortSignal | undefined;
}

/** Codex's list of models is over a megabyte. */
const LONGEST_OUTPUT = 32_000_000;
/** A host takes "@path" in a prompt as an order to attach that file, even with no tools. This sign reads the same. */
const HARMLESS_AT = "\uff20";

/** The user's own coding agent as a model, run headless. Its name gains that of the model which last answered. */
export function agentModel(agent: AgentName, { signal, ...limits }: AgentLimits = {}): Model {
  const { timeout_ms = 10 * MINUTE, daily_token_cap } = limits;
  const model: Model = {
    ...{ name: agent, timeout_ms, daily_token_cap },
    async complete(request) {
      requireAgent(agent);
      const reply = await inTemporaryFolder((within) =>
        runAgent(agent, request, within, { timeout_ms, signal }),
      );
      model.name = reply.model ? `${agent}/${reply.model}`.slice(0, 80) : agent;
      return reply;
    },
  };
  return model;
}

export function isInstalled(agent: AgentName): boolean {
  const { PATH = "", PATHEXT = "" } = process.env;
  const names = PATHEXT.split(";").map((ending) => headlessOf(agent).program + ending);
  return PATH.split(delimiter).some((folder) => folder && names.some((name) => statOf(join(folder, name))));
}

export function requireAgent(agent: AgentName): void {
  if (isInstalled(agent)) return;
  throw new ModelError(
    "unreachable",
    `${HOST_TITLES[agent]} is not installed: there is no \`${headlessOf(agent).program}\` on the PATH.`,
    "Install it and sign in, or name another with --with.",
  );
}

async function runAgent(
  agent: AgentName,
  { system, prompt }: ModelRequest,
  within: string,
  { timeout_ms, signal }: { timeout_ms: number; signal: AbortSignal | undefined },
): Promise<ModelReply & { model: string | undefined }> {
  const headless = headlessOf(agent);
  const folder = join(within, `${HEADLESS_FOLDER}-${randomBytes(6).toString("hex")}`);
  const system_file = join(within, "system.md");
  await mkdir(folder);
  await writeFile(system_file, system);

  async function run({ args, env }: HeadlessCall, stdin?: string): Promise<CommandResult> {
    const result = await runProgram({
      ...{ command: [headless.program, ...args], cwd: folder, stdin, timeout_ms, signal },
      env: { ...process.env, PWD: folder, [HEADLESS_VARIABLE]: "1", ...env },
      longest_output: LONGEST_OUTPUT,
    });
    if (signal?.aborted) throw new ModelError("refused", "It was interrupted.", "Run it again to go on.");
    if (result.timed_out) throw timedOut(agent, timeout_ms);
    return result;
  }

  const call = await headless.call({
    ...{ folder, system_file },
    home: HOSTS[agent].settings.files({ home: homedir(), env: process.env }).folder,
    async query(...args) {
      const result = await run({ args });
      const answer = decoded(result.stdout);
      if (result.exit_code !== 0 || typeof answer === "string") throw failed(agent, result);
      return answer;
    },
  });
  for (const [path, content] of Object.entries(call.files ?? {})) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), content);
  }

  try {
    const result = await run(call, prompt.replaceAll("@", HARMLESS_AT));
    const { text, error, tokens, model } = headless.read(result);
    if (text === undefined) throw failed(agent, result, error);
    return { text: text.replaceAll(HARMLESS_AT, "@"), tokens, model };
  } finally {
    for (const path of call.leftovers ?? []) await rm(path, { recursive: true, force: true, maxRetries: 3 });
  }
}

function headlessOf(agent: AgentName) {
  const { headless } = HOSTS[agent];
  if (!headless) throw new Error(`${agent} has no headless call.`);
  return headless;
}

function timedOut(agent: AgentName, timeout_ms: number): ModelError {
  return new ModelError(
    "timed_out",
    `${HOST_TITLES[agent]} did not answer within ${timeout_ms / SECOND} s, and was stopped.`,
    "Check that it answers when you run it yourself, or raise reflection.timeout_ms in the settings.",
  );
}

// A program has only its words to say why it failed. They choose the hint, and are always shown.
const SIGNED_OUT =
  /\b40[13]\b|unauthori[sz]ed|authenticat|auth method|\b(?:log|sign)(?:ged|ed)?[ -]?in\b|api[ _]key/i;
const LIMITED =
  /\b(?:429|529)\b|too many requests|quota|overloaded|exhausted|(?:rate|usage|your \w*)[ _-]?limit/i;
const LINES_SHOWN = 3;

function failed(agent: AgentName, { stdout, stderr, exit_code }: CommandResult, error?: string): ModelError {
  const title = HOST_TITLES[agent];
  const printed = error ?? (stderr.trim() || stdout.trim()).split("\n").slice(-LINES_SHOWN).join(" ");
  const said = printed ? `It said: ${excerpt(maskSecrets(printed), 300)}` : `Its exit code was ${exit_code}.`;
  if (LIMITED.test(printed))
    return new ModelError("busy", `${title} has reached a rate or usage limit. ${said}`, "Try again later.");
  if (SIGNED_OUT.test(printed)) {
    const hint = `Sign in with \`${headlessOf(agent).sign_in}\`, and try again.`;
    return new ModelError("unauthorised", `${title} is not signed in. ${said}`, hint);
  }
  const hint = "Check that it is up to date, and that it answers when you run it yourself.";
  return new ModelError("refused", `${title} gave no answer. ${said}`, hint);
}

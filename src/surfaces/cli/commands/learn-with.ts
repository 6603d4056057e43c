import { agentModel, isInstalled, requireAgent } from "../../../adapters/models/agent-model.ts";
import { chooseModel } from "../../../adapters/models/choose-model.ts";
import { loadSettings } from "../../../adapters/settings/load-settings.ts";
import { describeError, HardwonError } from "../../../core/errors.ts";
import { type Model, ModelError, type ModelFailure } from "../../../core/ports/model.ts";
import { AGENT_NAMES, type ReflectorName } from "../../../core/reflectors.ts";
import { type Settings, settingsSchema } from "../../../core/settings.ts";
import { count } from "../../../core/wording.ts";
import { HOST_TITLES } from "../../../hosts/names.ts";
import type { Reflected } from "../../../learn/index.ts";
import type { OutputOf } from "../../../operations/catalogue.ts";
import type { Operations } from "../../../sdk/bind-operations.ts";
import { namedStore } from "../../../sdk/destination.ts";
import { withMemory } from "../connect.ts";
import type { GlobalOptions } from "../options.ts";
import { printError, printResult } from "../output.ts";
import { paint } from "../paint.ts";
import { isInteractive } from "../terminal.ts";
import { approveSeveral, rankDrafts, showDrafts } from "./review-drafts.ts";

interface ReflectOptions extends GlobalOptions {
  project?: string;
}

type Due = OutputOf<"reflection_prepare">;

/** A run that nobody watches leaves the rest of a long history for the next day. */
const MOST_DIGESTS_UNWATCHED = 3;
const NOTHING: Reflected = { created: [], refused: [], facts: 0, summaries: 0, digests: 0, remaining: 0 };

/**
 * `hardwon learn --with`, once the rules have learned: says what would be sent, asks, sends it and shows the drafts.
 * `learned` is the rules' part of the JSON result.
 */
export async function learnWith(
  name: ReflectorName,
  learned: object,
  options: ReflectOptions,
): Promise<void> {
  const settings = await settingsHere();
  await reflectorFor(name, settings);
  await withMemory(options, { cwd: undefined }, async (memory) => {
    const due = await memory.reflectionPrepare({ project: options.project });
    if (due.id === null)
      return printResult(
        { ...learned, reflection: NOTHING },
        () => "Nothing is new for a model to read.",
        options,
      );
    if (!(await consents(planOf(name, due, settings, options), options)))
      return console.log("Nothing was sent.");

    // A long history was agreed to as an estimate, so only a modest overrun goes unasked.
    const most = 2 * (due.remaining + 1);
    const { failure, ...reflection } = await reflect(memory, name, settings, { ...options, most });
    const drafts = rankDrafts(reflection.created);
    printResult({ ...learned, reflection }, () => showDrafts(drafts, reflection), options);
    if (failure !== undefined) await printError(explained(failure, name), options);
    if (isInteractive(options) && !options.yes) await approveSeveral(memory, drafts);
  });
}

/** After plain `hardwon learn`. Only a person's answer sends anything, and never `--yes`. */
export async function offerReflection(options: ReflectOptions): Promise<void> {
  if (options.json) return;
  const name = (await settingsHere()).model ? "model" : AGENT_NAMES.find(isInstalled);
  if (name === undefined) return;
  if (isInteractive(options) && !options.yes) {
    const { id } = await withMemory(options, { cwd: undefined }, (memory) =>
      memory.reflectionPrepare({ project: options.project }),
    );
    if (id === null) return;
    console.log(`\nA model finds lessons that rules can't, and ${titleOf(name)} is at hand.`);
    return learnWith(name, {}, options);
  }
  console.log(
    `\nA model finds lessons that rules can't. It asks before it sends: hardwon learn --with ${name}`,
  );
}

/** What `reflection.daily` sets off, in the project of this folder. It reads no transcript, and prints only a failure. */
export async function runDailyReflection(options: GlobalOptions): Promise<void> {
  const settings = await settingsHere();
  const name = settings.reflection?.daily;
  if (name === undefined) return;
  await withMemory(options, { role: "agent", actor: "reflection", onProgress: undefined }, async (memory) => {
    const run = { ...options, cwd: process.cwd(), most: MOST_DIGESTS_UNWATCHED, quiet: true };
    const { failure } = await reflect(memory, name, settings, run);
    if (failure !== undefined) throw explained(failure, name);
  });
}

async function settingsHere(): Promise<Settings> {
  return settingsSchema.parse((await loadSettings(process.cwd())).settings);
}

/** Throws if it isn't there. Nothing is called yet. */
async function reflectorFor(name: ReflectorName, settings: Settings, signal?: AbortSignal): Promise<Model> {
  const daily_token_cap = capOf(settings);
  const timeout_ms = settings.reflection?.timeout_ms;
  if (name !== "model") {
    requireAgent(name);
    return agentModel(name, { daily_token_cap, timeout_ms, signal });
  }
  const endpoint = settings.model && {
    ...settings.model,
    daily_token_cap,
    ...(timeout_ms && { timeout_ms }),
  };
  const model = await chooseModel(endpoint, settings);
  if (model) return model;
  throw new HardwonError(
    "unavailable",
    "No model is configured.",
    `Set "model" in the settings, or use your coding agent: --with ${AGENT_NAMES.join("|")}`,
  );
}

function capOf({ reflection, model }: Settings): number | undefined {
  return reflection?.daily_token_cap ?? model?.daily_token_cap;
}

function titleOf(name: ReflectorName): string {
  return name === "model" ? "your configured model" : HOST_TITLES[name];
}

function planOf(name: ReflectorName, due: Due, settings: Settings, { project }: ReflectOptions): string {
  const { name: model, base_url, provider } = settings.model ?? {};
  const receiver =
    name === "model"
      ? `${model} at ${base_url ? new URL(base_url).host : provider}`
      : `the model behind your ${HOST_TITLES[name]}, on your account there. It gets no tools`;
  const tokens = count(Math.ceil(due.total_tokens / 100) * 100, "token");
  const cap = capOf(settings);
  return [
    `This sends about ${tokens}, in ${count(due.remaining + 1, "digest")}, to ${receiver}.`,
    `They hold what people said to the agent, its last words in the latest sessions, failed calls with their fixes, and known lessons and facts.\nThey come from ${project === undefined ? "every project in the store" : project}. Secrets are masked.`,
    ...(cap === undefined ? [] : [`It stops at the daily cap of ${count(cap, "token")}.`]),
    `To read the first one: hardwon reflection prepare ${project === undefined ? "--all-projects" : `--project ${project}`}`,
  ].join("\n");
}

async function consents(plan: string, options: GlobalOptions): Promise<boolean> {
  (options.json ? console.error : console.log)(plan);
  if (options.yes) return true;
  if (isInteractive(options)) {
    const { confirm } = await import("@clack/prompts");
    return (await confirm({ message: "Send it?", initialValue: false })) === true;
  }
  throw new HardwonError(
    "forbidden",
    "Nothing was sent, since there is no terminal to ask in.",
    "Add --yes to send it.",
  );
}

async function reflect(
  memory: Operations,
  name: ReflectorName,
  settings: Settings,
  { project, cwd, most, quiet, ...options }: ReflectOptions & { cwd?: string; most: number; quiet?: boolean },
): Promise<Reflected> {
  const [{ openRuntime }, { reflectWith }] = await Promise.all([
    import("../../../sdk/open.ts"),
    import("../../../sdk/reflect-with.ts"),
  ]);
  const interruption = new AbortController();
  const model = await reflectorFor(name, settings, interruption.signal);
  const { runtime: ledger, close } = await openRuntime({ ...namedStore(options), role: "agent" });
  // An agent runs in a process group of its own, which a signal to this one doesn't reach.
  const signals = name === "model" ? [] : ["SIGINT", "SIGTERM", "SIGHUP"];
  const interrupt = (): void => interruption.abort();
  for (const signal of signals) process.once(signal, interrupt);
  try {
    return await reflectWith(memory, {
      ...{ model, ledger, project, cwd, most },
      progress({ done, total }) {
        if (!quiet && !options.json)
          console.error(paint("dim", `Digest ${done + 1} of ${total}: waiting for ${titleOf(name)}…`));
      },
    });
  } catch (failure) {
    throw explained(failure, name);
  } finally {
    for (const signal of signals) process.off(signal, interrupt);
    await close();
  }
}

const BAD_REPLIES: readonly ModelFailure[] = ["empty", "thinking_only", "cut_off", "unreadable"];

/** The usual hints name an endpoint's settings, which an agent doesn't have. */
function explained(failure: unknown, name: ReflectorName): unknown {
  if (!(failure instanceof ModelError)) return failure;
  const { message, hint } = describeError(failure);
  const advice =
    failure.failure === "capped"
      ? "Wait for the next day in UTC, or raise reflection.daily_token_cap."
      : name !== "model" && BAD_REPLIES.includes(failure.failure)
        ? `Try again, or choose a more capable model in ${HOST_TITLES[name]}.`
        : hint;
  return new ModelError(failure.failure, message, `${advice} What was not answered stays due.`);
}

import { z } from "zod";
import { localMachine } from "../../adapters/local-machine.ts";
import { type AgentKit, agentKit } from "../../agent/agent-kit.ts";
import { mergeEnvironments, nameOf } from "../../conditions/index.ts";
import { MINUTE } from "../../core/clock.ts";
import type { Progress } from "../../core/context.ts";
import { HardwonError, type Warning } from "../../core/errors.ts";
import { parseInput } from "../../core/parse-input.ts";
import type { Machine } from "../../core/ports/machine.ts";
import type { Environment } from "../../core/records/environment.ts";
import type { Run, RunOutcome } from "../../core/records/run.ts";
import {
  chooseTranscripts,
  emptyCounts,
  ImportTally,
  projectPath,
  type Recording,
  screenEvent,
  screenRun,
} from "../../memory/index.ts";
import type { InputOf, OutputOf } from "../../operations/catalogue.ts";
import { transcriptImport } from "../../operations/contracts/index.ts";
import type { Operation, Result } from "../../operations/operation.ts";
import { readInput } from "../../operations/read-input.ts";
import { type Connection, trackCalls } from "../track-calls.ts";
import { Outbox, withWarnings } from "./outbox.ts";
import { postCall, type Server } from "./post-call.ts";

export interface ConnectOptions {
  /** The default is `HARDWON_URL`. */
  url?: string | undefined;
  /** The default is `HARDWON_TOKEN`. */
  token?: string | undefined;
  project?: string | undefined;
  /** A folder on this computer, in which to detect the project and its environment. */
  cwd?: string | undefined;
  /** Holds back from what the token may do, as MCP and hooks must. It can never add to it. */
  role?: "agent" | "reader" | undefined;
  /** Keep writes on disk while the server is down. Such a write rejects with `Queued`. Off unless set. */
  spool?: boolean | undefined;
  timeout_ms?: number | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
}

const optionsSchema = z.strictObject({
  url: z.url({ protocol: /^https?$/, error: "must start with http:// or https://" }),
  token: z
    .string()
    .trim()
    .regex(/^[!-~]+$/, "is not a token"),
  project: z.string().optional(),
  cwd: z.string().optional(),
  role: z.enum(["agent", "reader"]).optional(),
  spool: z.boolean().optional(),
  timeout_ms: z
    .number()
    .positive()
    .default(5 * MINUTE),
  onProgress: z.unknown().optional(),
});

/** The SDK's operations and agent kit, on a server. Nothing is sent until the first call. */
export function connect(options: ConnectOptions = {}): Connection & AgentKit {
  const { url = process.env.HARDWON_URL, token = process.env.HARDWON_TOKEN, onProgress } = options;
  const { project, cwd, role, spool, timeout_ms, ...address } = parseInput(
    optionsSchema,
    { ...options, url, token },
    "options for connect() (or HARDWON_URL and HARDWON_TOKEN)",
  );
  const server = { url: address.url, token: address.token, timeout_ms, role };
  const habits = { project, cwd, spool, onProgress };
  // Whatever acts for an agent gets a way in of its own, which never holds the maintainer role.
  const forAgents = trackCalls(callsTo({ ...server, role: role ?? "agent" }, habits), () =>
    Promise.resolve(),
  );
  return {
    ...trackCalls(callsTo(server, habits), forAgents.close),
    ...agentKit(forAgents, { project, cwd }),
  };
}

function callsTo(
  server: Server,
  { project, cwd, spool, onProgress }: ConnectOptions,
): (operation: Operation, given: unknown) => Promise<Result> {
  const outbox = spool ? new Outbox(server) : undefined;
  const machine = localMachine();

  function send(operation: string, input: Record<string, unknown>): Promise<Result> {
    return outbox ? outbox.send(operation, input) : postCall(server, operation, input);
  }

  async function keysFor(name: string | undefined): Promise<string[]> {
    try {
      return (await postCall(server, "condition_keys", { project: name })).keys as string[];
    } catch (error) {
      // The call itself is about to meet the same outage, and knows what to do about it.
      if (error instanceof HardwonError && error.code === "unavailable") return [];
      throw error;
    }
  }

  async function call(operation: Operation, given: unknown): Promise<Result> {
    const { sanitised } = readInput({ project, cwd }, operation, given);
    if (operation === transcriptImport) {
      const record = async (run: Record<string, unknown>): Promise<Recording> =>
        (await postCall(server, "run_record", run)) as unknown as Recording;
      return uploadTranscripts({ machine, send: record, onProgress }, sanitised);
    }
    const { input, warnings } = await localise({ machine, keysFor }, operation, sanitised);
    return withWarnings(await send(operation.name, input), warnings);
  }

  return call;
}

type Input = Record<string, unknown>;

export interface Locality {
  machine: Machine;
  /** The environment keys that the project's lessons depend on. */
  keysFor(project: string | undefined): Promise<string[]>;
}

/** Replaces `cwd`, which a server refuses, with what is found there: the project, its facts and its paths. */
async function localise(
  { machine, keysFor }: Locality,
  operation: Operation,
  given: Input,
): Promise<{ input: Input; warnings: Warning[] }> {
  const { cwd, ...input } = given;
  if (typeof cwd !== "string") return { input: given, warnings: [] };
  if (!(await machine.workspaces.isFolder(cwd))) {
    throw new HardwonError(
      "invalid_input",
      `cwd: there is no folder at ${cwd}.`,
      "Give a folder that exists, or name the project instead.",
    );
  }
  const project = (input.project as string | undefined) ?? nameOf(await machine.workspaces.identify(cwd));
  const located = { ...input, ...codePaths(machine, cwd, input), project };
  if (!("environment" in operation.input.shape)) return { input: located, warnings: [] };

  const keys = [...(await keysFor(project)), ...((input.keys as string[] | undefined) ?? [])];
  const { environment, warnings } = await machine.workspaces.detect(cwd, keys);
  return {
    input: {
      ...located,
      environment: mergeEnvironments(environment, input.environment as Environment | undefined),
    },
    warnings,
  };
}

/** Every clone spells a file the same way only from the repository's top. */
function codePaths({ repositories }: Machine, cwd: string, { file, files }: Input): Input {
  const fromTop = (path: string): string => projectPath(path, repositories.at(cwd));
  return {
    ...(typeof file === "string" && { file: fromTop(file) }),
    ...(Array.isArray(files) && { files: files.map(fromTop) }),
  };
}

export interface Uploader {
  machine: Machine;
  send(input: Record<string, unknown>): Promise<Recording>;
  onProgress?: ((progress: Progress) => void) | undefined;
}

/** Keeps a request well within a server's default limit, even when every event is of the largest size. */
const EVENTS_PER_REQUEST = 100;

/** `transcript_import` for a server: files are read and masked here, and only their runs are sent. */
async function uploadTranscripts(
  { machine, send, onProgress }: Uploader,
  { paths, outcomes, ...owner }: InputOf<"transcript_import">,
): Promise<OutputOf<"transcript_import"> & { warnings?: Warning[] }> {
  const chosen = await chooseTranscripts(machine.transcripts, { paths, outcomes });
  const counts = emptyCounts(chosen.skipped);
  const judged = new Set<string>();

  async function upload(read: Run): Promise<Recording[]> {
    const run = screenRun(read);
    const project = owner.project ?? (await projectOf(machine, run));
    const verdict = verdictOn(run, chosen.verdicts);
    const recordings: Recording[] = [];
    for (const events of partsOf(run)) {
      recordings.push(await send({ ...run, ...owner, project, events, outcome: verdict ?? run.outcome }));
    }
    if (verdict && recordings.some(({ change }) => change !== "none")) judged.add(run.session_id);
    return recordings;
  }

  for (const [done, file] of chosen.files.entries()) {
    onProgress?.({ label: "Sending transcripts", done, total: chosen.files.length });
    (await ImportTally.of(chosen.read(file), upload)).addTo(counts);
  }
  const warnings = chosen.warnings();
  return { ...counts, verdicts: judged.size, ...(warnings.length > 0 && { warnings }) };
}

async function projectOf({ workspaces }: Machine, { project }: Run): Promise<string | undefined> {
  const found = project.path === undefined ? {} : await workspaces.identify(project.path);
  return nameOf({ ...project, ...found, ...(project.remote && { remote: project.remote }) });
}

function verdictOn(
  { session_id, label }: Run,
  outcomes: ReadonlyMap<string, RunOutcome> | undefined,
): RunOutcome | undefined {
  return outcomes?.get(session_id) ?? outcomes?.get(label ?? session_id);
}

/** A run that has no id of its own is known by its events, so it goes whole. */
function partsOf(run: Run): Run["events"][] {
  const events = run.events.map(screenEvent);
  if (run.named_by || events.length === 0) return [events];
  return Array.from({ length: Math.ceil(events.length / EVENTS_PER_REQUEST) }, (_, part) =>
    events.slice(part * EVENTS_PER_REQUEST, (part + 1) * EVENTS_PER_REQUEST),
  );
}

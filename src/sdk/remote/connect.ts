import { z } from "zod";
import { type AgentKit, agentKit } from "../../agent/agent-kit.ts";
import { actingFor } from "../../core/actor.ts";
import { MINUTE } from "../../core/clock.ts";
import type { Progress } from "../../core/context.ts";
import { HardwonError } from "../../core/errors.ts";
import { parseInput } from "../../core/parse-input.ts";
import type { Machine } from "../../core/ports/machine.ts";
import type { Viewer } from "../../core/records/owner.ts";
import { forget, transcriptImport } from "../../operations/contracts/index.ts";
import type { Operation, Result } from "../../operations/operation.ts";
import { readInput } from "../../operations/read-input.ts";
import type { Operations } from "../bind-operations.ts";
import { CallTracker, type Connection } from "../track-calls.ts";
import { Outbox, spoolFor, withWarnings } from "./outbox.ts";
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
  /** Binds every call to this user, as in `open()`. A token that is bound to a user needs none. */
  user_id?: string | null | undefined;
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
  user_id: z.string().trim().min(1).nullish(),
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
  const { project, cwd, role, user_id, spool, timeout_ms, ...address } = parseInput(
    optionsSchema,
    { ...options, url, token },
    "options for connect() (or HARDWON_URL and HARDWON_TOKEN)",
  );
  const server = { url: address.url, token: address.token, timeout_ms, role, user: user_id };
  const habits = { project, cwd, spool, onProgress };
  // Whatever acts for an agent gets a way in of its own, which never holds the maintainer role.
  const held = { ...server, role: role ?? "agent" };
  const calls = new CallTracker(() => Promise.resolve());
  const forAgents = (user: Viewer): Operations => calls.bind(callsTo(actingFor(held, user), habits));
  return {
    ...calls.connection(callsTo(server, habits)),
    ...agentKit(forAgents, { project, cwd }),
  };
}

function callsTo(
  server: Server,
  { project, cwd, spool, onProgress }: ConnectOptions,
): (operation: Operation, given: unknown) => Promise<Result> {
  const outbox = spool ? new Outbox(server) : undefined;
  let loading: Promise<Machine> | undefined;

  /** The code that reads folders and transcripts is large, so it is loaded by the first call that names one. */
  function thisMachine(): Promise<Machine> {
    loading ??= import("../../adapters/local-machine.ts").then(({ localMachine }) => localMachine());
    return loading;
  }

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
      const post = async <Output>(name: string, input: Record<string, unknown>): Promise<Output> =>
        (await postCall(server, name, input)) as Output;
      const { uploadTranscripts } = await import("./upload-transcripts.ts");
      return uploadTranscripts({ machine: await thisMachine(), post, onProgress }, sanitised);
    }
    if (operation === forget && sanitised.dry_run === false) {
      const { forgetQueued } = await import("../forget-queued.ts");
      const setAside = (await outbox?.sendQueued()) ?? [];
      const user_id = server.user ?? (sanitised.user_id as string | undefined);
      const [result, ofQueue] = await forgetQueued(spoolFor(server), { ...sanitised, user_id }, () =>
        postCall(server, operation.name, sanitised),
      );
      (await thisMachine()).dropLoggedWords();
      return withWarnings(result, [...setAside, ...ofQueue]);
    }
    const { cwd: folder, ...fields } = sanitised;
    if (typeof folder !== "string") return send(operation.name, sanitised);
    const { localise } = await import("./localise.ts");
    const { input, warnings } = await localise(
      { machine: await thisMachine(), keysFor },
      operation,
      folder,
      fields,
    );
    return withWarnings(await send(operation.name, input), warnings);
  }

  return call;
}

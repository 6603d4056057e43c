import { z } from "zod";
import type { Clock } from "../core/clock.ts";
import { describeError, type ErrorCode, HardwonError, type Warning } from "../core/errors.ts";
import { type Fields, fieldsOf, isFields } from "../core/fields.ts";
import { parseInput } from "../core/parse-input.ts";
import { ownerFields, placeFields } from "../operations/fields.ts";
import type { AgentOptions } from "./agent-options.ts";
import type { Caller } from "./caller.ts";
import { createAgent } from "./create-agent.ts";
import { ToolSession } from "./tool-session.ts";
import { openCall } from "./wrap-tool.ts";

/** How a call to the memory or to the client ended. */
const entrySchema = z.object({
  value: z.unknown().optional(),
  error: z.record(z.string(), z.unknown()).optional(),
});

const requestSchema = z.strictObject({
  routine: z.enum(["brief", "tool", "run", "plan"]),
  place: z.strictObject({ ...ownerFields, ...placeFields }),
  journal: z.array(entrySchema).max(2000).default([]),
  /** For `brief` and `tool`: the task to brief on, or all that the session was briefed on. */
  tasks: z.array(z.string()).default([]),
  max_tokens: z.number().optional(),
  /** For `tool`. */
  name: z.string().min(1).default("tool"),
  /** A tool's input, or the task of `run` and `plan`. */
  input: z.unknown().optional(),
  options: z.record(z.string(), z.unknown()).default({}),
  /** The names of the client's functions: `refresh`, `reflect`, and `strategy:NAME` for each of its own. */
  functions: z.array(z.string()).default([]),
});

type Entry = z.infer<typeof entrySchema>;
type Request = z.infer<typeof requestSchema>;

/** The routine's result, or a function for the client to call. It then sends `journal` again, with how that ended. */
export type RelayReply = { result: unknown } | { call: string; args: unknown[]; journal: Entry[] };

/**
 * Runs a session's or the agent loop's routine for a client in another language, so that no rule is written twice.
 * A routine stops whenever it needs one of the client's functions. The next request runs it again from the start, and
 * each call that it has already made is answered from the journal. So nothing is kept between requests, any instance
 * of a server can take the next one, and no call to the memory is made twice.
 */
export function relay(
  given: unknown,
  home: {
    callerFor(user: string | null): Caller;
    project?: string | undefined;
    cwd?: string | undefined;
    now: Clock;
  },
): Promise<RelayReply> {
  const request = parseInput(requestSchema, given, "request");
  const { journal, place } = request;
  const { callerFor, project, cwd, now } = home;
  const caller = callerFor(place.user_id ?? null);
  let position = 0;

  return new Promise((resolve, reject) => {
    const memory: Caller = {
      async call(name, ...input) {
        const at = position++;
        journal[at] ??= await caller.call(name, ...input).then((value) => ({ value }), asEntry);
        const { value, error } = journal[at];
        if (error) throw new HardwonError(error.code as ErrorCode, `${error.message}`, `${error.hint}`);
        return value as never;
      },
    };

    async function client(call: string, ...args: unknown[]): Promise<unknown> {
      const entry = journal[position++];
      if (entry?.error) throw errorFrom(entry.error);
      if (entry) return entry.value ?? undefined;
      // The routine is left where it stands.
      return new Promise(() => resolve({ call, args, journal }));
    }

    // The connection's folder says nothing about another project.
    const isElsewhere = place.project !== undefined && place.project !== project;
    const whereabouts = { ...(!isElsewhere && { project, cwd }), ...place };
    perform({ ...request, place: whereabouts }, memory, client, now).then(
      (result) => resolve({ result }),
      reject,
    );
  });
}

type Client = (call: string, ...args: unknown[]) => Promise<unknown>;

async function perform(request: Request, memory: Caller, client: Client, now: Clock): Promise<unknown> {
  if (request.routine !== "brief" && request.routine !== "tool")
    return performTask(request, memory, client, now);
  const warnings: Warning[] = [];
  const session = new ToolSession(
    memory,
    { ...request.place, onWarning: (each) => warnings.push(each) },
    now,
  );
  if (request.routine === "brief")
    return { text: await session.brief(request.tasks[0], request.max_tokens), warnings };

  for (const task of request.tasks) session.hear(task);
  const call = await openCall(session, request.name, request.input);
  if ("denial" in call) return { denied: true, advice: call.denial, warnings };
  const advice = await client("execute").then((ended) => {
    const { result, failed, raised } = fieldsOf(ended);
    return isFields(raised)
      ? call.threw(errorFrom(raised))
      : call.returned(result, failed as boolean | undefined);
  }, call.threw);
  return { denied: false, advice, warnings };
}

/** The client has the result and the error themselves, so they are left out of the answer. */
async function performTask(
  { routine, place, input: task, options, functions }: Request,
  memory: Caller,
  client: Client,
  now: Clock,
): Promise<unknown> {
  const relayed =
    (name: string) =>
    (...args: unknown[]) =>
      client(name, ...args) as Promise<never>;
  const own = functions.flatMap((name) => /^strategy:(.+)/.exec(name)?.[1] ?? []);
  const whole: AgentOptions<unknown, unknown> = {
    ...options,
    ...place,
    execute: relayed("execute"),
    ...(functions.includes("refresh") && { refresh: relayed("refresh") }),
    ...(functions.includes("reflect") && { reflect: ({ error, ...setback }) => relayed("reflect")(setback) }),
    strategies: Object.fromEntries(own.map((name) => [name, relayed(`strategy:${name}`)])),
  };
  const agent = createAgent(memory, whole, now, relayed("sleep"));
  if (routine === "plan") return agent.plan(task);
  const { result, error, ...ending } = await agent.run(task);
  return ending;
}

function asEntry(error: unknown): Entry {
  return {
    error: {
      ...describeError(error),
      ...(!(error instanceof HardwonError) && { message: "The call failed." }),
    },
  };
}

function errorFrom({ cause, ...fields }: Fields, depth = 0): Error {
  const inner = isFields(cause) && depth < 8 ? { cause: errorFrom(cause, depth + 1) } : {};
  return Object.assign(new Error(), fields, inner);
}

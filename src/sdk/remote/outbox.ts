import { randomUUID } from "node:crypto";
import { Spool, type SpooledCall } from "../../adapters/spool.ts";
import { HardwonError, type Warning } from "../../core/errors.ts";
import type { Result } from "../../operations/operation.ts";
import { Denied, postCall, type Server } from "./post-call.ts";

/** The writes that are harmless to make twice and whose results nobody has to wait for. */
const CAN_WAIT = new Set(["retain", "add_memory", "trajectory_record", "run_record", "outcome_report"]);
const NEEDS_KEY = new Set(["retain", "add_memory"]);

/** Another connection may send it, and must not lend it a higher role or its own user. What a hook queued has none: it is an agent's. */
type QueuedCall = SpooledCall & Pick<Server, "role" | "user">;

/** The write is safe on this computer and will be sent with a later call. There is no result yet. */
export class Queued extends HardwonError {
  constructor(operation: string, cause: HardwonError) {
    super(
      "unavailable",
      `${operation} is queued. ${cause.message}`,
      "It is sent with the next call that reaches the server.",
      { cause },
    );
  }
}

export function spoolFor({ url, token }: Pick<Server, "url" | "token">): Spool {
  return new Spool(`${url} ${token}`);
}

/** Sends calls to a server in order, and keeps the writes on disk while it is down. */
export class Outbox {
  private readonly server: Server;
  private readonly spool: Spool;

  constructor(server: Server) {
    this.server = server;
    this.spool = spoolFor(server);
  }

  /** `input` must already be masked. Throws `Queued` for a write that was kept for later. */
  async send(operation: string, input: Record<string, unknown>): Promise<Result> {
    const call: QueuedCall = {
      operation,
      role: this.server.role ?? "maintainer",
      user: this.server.user,
      input: NEEDS_KEY.has(operation) ? { idempotency_key: randomUUID(), ...input } : input,
    };
    const setAside = await this.sendQueued();
    try {
      return withWarnings(await postCall(this.server, operation, call.input), setAside);
    } catch (error) {
      if (!(error instanceof HardwonError && error.code === "unavailable" && CAN_WAIT.has(operation)))
        throw error;
      this.spool.add(call);
      throw new Queued(operation, error);
    }
  }

  /** Sends the writes that wait, and warns of each that the server refused. */
  async sendQueued(): Promise<Warning[]> {
    const { refused } = await this.spool.drain((earlier) => resend(this.server, earlier));
    return refused.map((cause) => ({
      code: "queued_write_refused",
      message: `The server refused a queued write, which is kept in ${this.spool.folder}: ${cause}`,
    }));
  }
}

/** Sends a queued write in the role that it was made in. It is never queued a second time. */
export function resend(
  server: Server,
  { operation, input, role = "agent", user }: QueuedCall,
): Promise<void> {
  return unlessDenied(postCall({ ...server, role, user }, operation, input));
}

/** A token's role and projects never change, so the spool must set a denied write aside, and not wait with it. */
export async function unlessDenied(sending: Promise<unknown>): Promise<void> {
  try {
    await sending;
  } catch (error) {
    if (!(error instanceof Denied)) throw error;
    throw new HardwonError("invalid_input", error.message, error.hint, { cause: error });
  }
}

export function withWarnings(result: Result, warnings: readonly Warning[]): Result {
  return warnings.length === 0 ? result : { ...result, warnings: [...warnings, ...(result.warnings ?? [])] };
}

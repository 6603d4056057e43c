import { type Moment, notesOn } from "../advice/index.ts";
import type { Clock } from "../core/clock.ts";
import { messageOf, type Warning } from "../core/errors.ts";
import { newId } from "../core/ids.ts";
import type { Environment } from "../core/records/environment.ts";
import type { SessionNote } from "../core/records/session-note.ts";
import type { InputOf, OutputOf } from "../operations/catalogue.ts";
import type { Caller, Workplace } from "./caller.ts";

type SessionEvent = NonNullable<InputOf<"session_record">["events"]>[number];
export type Guidance = NonNullable<OutputOf<"advise">["guidance"]>[number];

/** With a `user_id`, what the session records and learns is that user's. It never reaches another user's records. */
export interface SessionOptions extends Workplace {
  /** Hears of trouble with the memory, which never stops a tool. The default is a process warning. */
  onWarning?: ((warning: Warning) => void) | undefined;
}

/** One conversation of a tool-calling agent, as the memory sees it. Nothing here rejects. */
export class ToolSession {
  readonly place: Workplace & { session_id: string };
  readonly #memory: Caller;
  readonly #now: Clock;
  readonly #warn: (warning: Warning) => void;
  /** What its tasks said of commands. Its calls are in the store. */
  readonly #notes: SessionNote[] = [];
  #detected: { project?: string | undefined; environment?: Environment | undefined } | undefined;

  constructor(memory: Caller, options: SessionOptions, now: Clock) {
    const { project, cwd, environment, user_id, agent_id, session_id = newId("ses"), onWarning } = options;
    this.place = { project, cwd, environment, user_id, agent_id, session_id };
    this.#memory = memory;
    this.#now = now;
    this.#warn = onWarning ?? (({ code, message }) => process.emitWarning(message, { code }));
  }

  /** The lessons and open items to start with, as text for a prompt. With a task, only those about it. */
  async brief(task?: string, max_tokens?: number): Promise<string> {
    const query = task?.trim() || undefined;
    if (query) this.hear(query);
    const briefing = await this.#despiteTrouble(() =>
      this.#memory.call("briefing", { ...this.place, query, max_tokens }),
    );
    return briefing?.text ?? "";
  }

  /** Notes what a task says of commands, which holds for the rest of the session. */
  hear(task: string): void {
    this.#notes.push(...notesOn({ moment: "prompt", prompt: task }, this.#now().toISOString()));
  }

  /** `record` stores what was told. Each step is credited at once, so only this call's `cautions` need remembering. */
  async ask(moment: Moment, cautions: readonly Guidance[] = []): Promise<Guidance[]> {
    const cautioned = cautions.flatMap(({ items }) => items.map(({ id }) => id));
    const listener = { told: [], cautioned, notes: this.#notes, files: [] };
    const { agent_id, ...place } = this.place;
    const answer = await this.#despiteTrouble(() =>
      this.#memory.call("advise", { ...place, ...moment, listener, dry_run: true }),
    );
    return answer?.guidance ?? [];
  }

  /** Stores a step with what the agent was told about it, and credits the lessons that the session has seen. */
  async record(step: SessionEvent, told: readonly Guidance[]): Promise<void> {
    const at = this.#now().toISOString();
    const deliveries = told.map(({ text, ...guidance }) => ({ ...guidance, at, receipt: newId("rcp") }));
    await this.#despiteTrouble(async () =>
      this.#memory.call("session_record", {
        ...(await this.#whereabouts()),
        ...{ session_id: this.place.session_id, source: "tools", events: [{ ...step, at }], deliveries },
      }),
    );
  }

  async #whereabouts(): Promise<{ project?: string | undefined; environment?: Environment | undefined }> {
    const { project, cwd, environment } = this.place;
    if (cwd === undefined) return { project, environment };
    if (!this.#detected) {
      const found = await this.#memory.call("environment_detect", { project, cwd, environment });
      this.#detected = { project: found.project ?? undefined, environment: found.environment };
    }
    return this.#detected;
  }

  async #despiteTrouble<Answer extends { warnings?: Warning[] }>(
    call: () => Promise<Answer>,
  ): Promise<Answer | undefined> {
    try {
      const answer = await call();
      for (const warning of answer.warnings ?? []) this.#warn(warning);
      return answer;
    } catch (error) {
      this.#warn({ code: "memory_unavailable", message: `Going on without the memory: ${messageOf(error)}` });
      return undefined;
    }
  }
}

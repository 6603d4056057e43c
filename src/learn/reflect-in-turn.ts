import { MINUTE } from "../core/clock.ts";
import type { Progress } from "../core/context.ts";
import type { ModelRequest } from "../core/ports/model.ts";
import type { Prepared, Submitted } from "./reflect.ts";

/** The three parties to a reflection. The store and the model need not be on the same computer. */
export interface ReflectionSteps {
  prepare(): Promise<Prepared>;
  /** Throws unless the model gave a whole, readable reply. */
  ask(request: ModelRequest): Promise<string>;
  submit(id: string, reply: string): Promise<Submitted>;
  progress(progress: Progress): void;
}

export interface Reflected extends Omit<Submitted, "repair" | "version"> {
  /** The learner's that answered last. */
  version?: string;
  digests: number;
  /** How many are still due. */
  remaining: number;
  /** Why it stopped after some digests were done. */
  failure?: unknown;
}

const SYSTEM = "You review an AI agent's recorded work, and answer with JSON only.";
const OUTPUT_TOKENS = 12_000;
/** Also the longest that Node's `fetch` waits for a reply to begin. */
const TIME_LIMIT = 5 * MINUTE;

/**
 * Has a model answer the digests that are due, `most` at most, with one round of repair for each. A digest counts as
 * read as soon as it is answered, so after a failure or an interruption the next call goes on where this one stopped.
 * It throws only if not even the first was answered.
 */
export async function reflectInTurn(steps: ReflectionSteps, most: number): Promise<Reflected> {
  const done: Reflected = { created: [], refused: [], facts: 0, summaries: 0, digests: 0, remaining: 0 };
  const answer = async (id: string, prompt: string): Promise<Submitted> => {
    const reply = await steps.ask({
      system: SYSTEM,
      prompt,
      max_output_tokens: OUTPUT_TOKENS,
      timeout_ms: TIME_LIMIT,
    });
    const submitted = await steps.submit(id, reply);
    done.created.push(...submitted.created);
    done.version = submitted.version;
    done.facts += submitted.facts;
    done.summaries += submitted.summaries;
    return submitted;
  };

  try {
    for (let next = await steps.prepare(); next.id !== null; next = await steps.prepare()) {
      done.remaining = next.remaining + 1;
      if (done.digests === most) return done;
      steps.progress({ label: "Reflecting", done: done.digests, total: done.digests + done.remaining });
      const { refused, repair } = await answer(next.id, next.prompt);
      done.digests++;
      done.remaining--;
      done.refused.push(...refused);
      if (repair === null) continue;
      const second = await answer(next.id, repair);
      const retried = new Set([...second.created, ...second.refused].map(({ title }) => title));
      done.refused = [...done.refused.filter(({ title }) => !retried.has(title)), ...second.refused];
    }
    return { ...done, remaining: 0 };
  } catch (failure) {
    if (done.digests === 0) throw failure;
    return { ...done, failure };
  }
}

import { cleanText } from "../../../core/clean-text.ts";
import { messageOf } from "../../../core/errors.ts";
import { excerpt } from "../../../core/wording.ts";
import { maskSecrets } from "../../../screening/index.ts";
import type { SessionLog } from "./session-log.ts";

const LONGEST_CAUSE = 600;

/** What went wrong in one hook. None of it may stop the agent, and none of it may go unmentioned. */
export class Faults {
  private readonly causes = new Set<string>();

  add(...causes: string[]): void {
    for (const cause of causes) this.causes.add(cause);
  }

  /** What `work` returns, or undefined once its failure is noted. */
  async attempt<T>(work: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await work();
    } catch (error) {
      if (process.env.HARDWON_DEBUG) console.error(error);
      this.add(messageOf(error));
      return undefined;
    }
  }

  /** The session's one warning, unless it has had it. Where that can't be remembered, only its start warns. */
  warning(log: SessionLog, isStart: boolean): string | undefined {
    if (this.causes.size === 0 || log.count("warning") > 0) return undefined;
    if (!log.add({ type: "warning" }) && !isStart) return undefined;
    const causes = excerpt(maskSecrets(cleanText([...this.causes].join(" "))), LONGEST_CAUSE);
    return `Hardwon warning: ${causes} Your work is not held up, and what can be kept waits for later. \`hardwon doctor\` says more.`;
  }
}

import type { Step } from "../../../src/core/records/run.ts";
import { open } from "../../../src/index.ts";
import type { Session } from "./load-sessions.ts";

/** Something that learns from one project's sessions, and has a word for its failures. */
export interface Adviser {
  advise(step: Step): Promise<string>;
  learn(session: Session): Promise<void>;
  /** What it would have an agent know in the end: the rules that it proposes, and its briefing. */
  finish(): Promise<{ rules: string[]; briefing: string }>;
}

/** The product through its public operations, with no model and no review. */
export async function hardwon(project: string, db: string): Promise<Adviser> {
  const memory = await open({ db });
  const asking = { project, session_id: "replay", dry_run: true };
  return {
    async advise({ tool, input, output, ok }) {
      return (await memory.call("advise", { ...asking, moment: "after_call", tool, input, output, ok })).text;
    },
    async learn({ path }) {
      await memory.call("transcript_import", { paths: [path], project });
      await memory.call("memory_consolidate", {});
    },
    async finish() {
      const { lessons } = await memory.call("lesson_list", { project, kind: "rule", limit: 1000 });
      const { text } = await memory.call("advise", { ...asking, moment: "start" });
      await memory.close();
      const latest = new Map(lessons.map(({ id, title, body = "" }) => [id, `${title}\n${body}`.trim()]));
      return { rules: [...latest.values()], briefing: text };
    },
  };
}

const SIMILAR = 0.5;
const STEPS_SHOWN = 3;

/** The baseline: the calls that followed the earlier failure whose output shares the most words with this one. */
export function similarError(): Adviser {
  const earlier: { words: Set<string>; next: string }[] = [];
  const wordsOf = (output: string): Set<string> =>
    new Set(
      output
        .slice(0, 2000)
        .toLowerCase()
        .match(/[a-z]{3,}/g),
    );
  return {
    async advise({ output }) {
      const words = wordsOf(output);
      const scored = earlier.map((each) => {
        const shared = [...words].filter((word) => each.words.has(word)).length;
        return { ...each, score: shared / (words.size + each.words.size - shared) };
      });
      return scored.filter(({ score }) => score >= SIMILAR).sort((a, b) => b.score - a.score)[0]?.next ?? "";
    },
    async learn({ steps }) {
      for (const [at, { ok, output }] of steps.entries()) {
        const next = steps
          .slice(at + 1, at + 1 + STEPS_SHOWN)
          .map(({ tool, input }) => `${tool} ${JSON.stringify(input).slice(0, 800)}`);
        if (!ok || /\berror\b/i.test(output.slice(-300)))
          earlier.unshift({ words: wordsOf(output), next: next.join("\n") });
      }
    },
    finish: async () => ({ rules: [], briefing: "" }),
  };
}

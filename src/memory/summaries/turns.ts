import { classifyError } from "../../calls/index.ts";
import type { Context } from "../../core/context.ts";
import type { StoredMemory } from "../../core/ports/memory-records.ts";
import type { RunFolders } from "../../core/ports/run-records.ts";
import { type RunOutcome, SHELL_TOOL, type Step } from "../../core/records/run.ts";
import { withoutFrames } from "../../screening/index.ts";
import { evidenceIn } from "../extraction/evidence-in.ts";

interface TurnBase extends RunFolders {
  memory: StoredMemory;
  /** The verdict on the run that it belongs to. */
  outcome: RunOutcome;
  /** What a subagent is asked comes from the agent that started it, and not from a person. */
  by_subagent: boolean;
}

export interface MessageTurn extends TurnBase {
  voice: "user" | "agent";
  /** Without what Hardwon injected, or an agent's echo of it. */
  text: string;
  is_task: boolean;
}

export interface StepTurn extends TurnBase {
  voice: "tool";
  step: Step;
}

export type Turn = MessageTurn | StepTurn;

const AGENT_ROLE = /^(?:assistant|model|ai|agent|bot)$/i;
const TOOL_ROLE = /^(?:tool|function)$/i;
const TEST_REPORT =
  /\b\d+ (?:tests? )?(?:pass(?:ed|ing)|fail(?:ed|ing))\b|\btests? (?:passed|failed)\b|^(?:PASS|FAIL)\b/im;

/** Episodes as the turns of a session. System prompts, pleasantries and calls that never ended are left out. */
export async function turnsOf({ store }: Context, episodes: readonly StoredMemory[]): Promise<Turn[]> {
  const found = await store.summaries.runEntries(episodes);
  const entries = new Map(found.map((entry) => [entry.memory_id, entry]));
  const messages = episodes.filter(({ role }) => !TOOL_ROLE.test(role ?? ""));
  const ownWords = new Map(evidenceIn(messages).map(({ id, text }) => [id, text]));

  return episodes.flatMap((memory): Turn[] => {
    const {
      outcome = "unknown",
      is_task = false,
      by_subagent = false,
      top_folder,
      start_folder,
      step = retainedStep(memory),
    } = entries.get(memory.id) ?? {};
    const base = { memory, outcome, by_subagent, top_folder, start_folder };
    if (step) {
      const output = withoutFrames(step.output);
      return step.aborted ? [] : [{ ...base, voice: "tool", step: { ...step, output } }];
    }
    const text = ownWords.get(memory.id);
    const voice = AGENT_ROLE.test(memory.role ?? "") ? "agent" : "user";
    return text === undefined ? [] : [{ ...base, voice, text, is_task }];
  });
}

/** A tool's message that came through `retain` has no call beside it, so its text has to tell. */
function retainedStep({ role, text, speaker, metadata }: StoredMemory): Step | undefined {
  if (!TOOL_ROLE.test(role ?? "")) return undefined;
  const failed = classifyError(text).shows("code_fault", "labelled_error", "failed_exit");
  const result = { output: text, ok: metadata.ok !== false && !failed, aborted: metadata.aborted === true };
  const command = /^\$ (.+)/.exec(text)?.[1] ?? (TEST_REPORT.test(text) ? "tests" : undefined);
  return command === undefined
    ? { ...result, tool: speaker ?? "tool", input: {} }
    : { ...result, tool: SHELL_TOOL, input: { command } };
}

import type { ProjectEvidence } from "../../calls/index.ts";
import { induceConditions } from "../../conditions/index.ts";
import { digest } from "../../core/digest.ts";
import type { Precedent } from "../../core/records/precedent.ts";
import type { RecordedRun } from "../../core/records/run.ts";
import { excerpt } from "../../core/wording.ts";
import { keysNamedIn } from "../../memory/index.ts";
import { explain } from "./explain.ts";
import { lastFailure, type Story } from "./follow-failures.ts";
import { reasonToHold } from "./reason-to-hold.ts";

const LONGEST_ERROR = 240;

/** The record of one story, screened and with its conditions. `memory_ids` are the steps that it quotes. */
export function precedentOf(
  run: RecordedRun,
  story: Story,
  evidence: ProjectEvidence,
): Precedent & { memory_ids: string[] } {
  const { diagnostic, failures } = story;
  const { key, wording, about, names, file, code, line } = diagnostic;
  const { step, invocations } = failures[0];
  const { done, ...explanation } = explain(story, evidence);
  const fixSteps = [...done, ...(story.proof && explanation.proof?.changed ? [story.proof.step] : [])];
  const precedent: Precedent = {
    id: `pre_${digest([step.memory_id, key, wording, file ?? ""]).slice(0, 16)}`,
    run_id: run.id,
    session_id: run.session_id,
    project_id: run.project_id,
    user_id: run.user_id,
    memory_id: step.memory_id,
    fix_memory_ids: [...new Set(fixSteps.map(({ memory_id }) => memory_id))],
    at: step.at,
    tool: step.tool,
    ...{ key, wording, about, names, file, code },
    ...explanation,
    ...(!story.proof && story.untouched && code !== undefined && { untouched: true }),
    held: null,
    error: excerpt(line, LONGEST_ERROR),
    programs: [...new Set(invocations.map(({ program }) => program))],
    failure_memory_ids: failures.map((move) => move.step.memory_id),
    must: [],
  };
  const quoted = [step, lastFailure(story).step, ...done, story.proof?.step];
  const memory_ids = [...new Set(quoted.flatMap((each) => each?.memory_id ?? []))];
  if (precedent.ending === "unexplained") return { ...precedent, memory_ids };
  const hold = reasonToHold(precedent, story, done, evidence);
  return { ...precedent, ...hold, must: conditionsOf(precedent, run), memory_ids };
}

/** The run's facts that the error or the fix speaks of, such as its package manager or a dependency's version. */
function conditionsOf({ error, deeds, proof }: Precedent, { environment }: RecordedRun): string[] {
  const texts = deeds.map((deed) => (deed.did === "edit" ? deed.hunk : deed.call));
  const relevant = keysNamedIn([error, ...texts, proof?.call ?? ""], environment);
  if (relevant.length === 0) return [];
  return induceConditions({ worked: [environment], failed: [], relevant, given: [] })?.must ?? [];
}

import type { LessonContent } from "../../core/records/lesson-content.ts";
import type { RecordedStep } from "../../core/records/run.ts";
import type { CallPattern } from "../../core/records/trigger.ts";
import { excerpt } from "../../core/wording.ts";
import { isShell } from "../calls/invocation.ts";
import { token } from "../calls/patterns.ts";
import { linesOf, unknownError } from "../errors/diagnose.ts";
import { LIFETIMES } from "../learning/draft-taboo.ts";
import { approachOf } from "./file-verdicts.ts";
import type { JudgedRun } from "./judged-runs.ts";
import { plainName } from "./plain-name.ts";
import { LONGEST_TASK } from "./word-way.ts";

export const ANOTHER_WAY = "Take another approach, or first show that the cause no longer holds.";

const FATES: Record<string, string> = { rolled_back: "was rolled back", reverted: "was reverted" };
const UNDOING = /\b(?:revert|roll(?:ed|ing)?[ _-]?back|undo)/i;

/** A taboo without its conditions, worded from the first run that was judged so. */
export function wordTaboo(judged: JudgedRun, isShared: boolean): LessonContent {
  const { run, attempts, outcome } = judged;
  const approach = excerpt(approachOf(run) ?? "", LONGEST_TASK);
  const task = excerpt(run.task, LONGEST_TASK);
  const fate = FATES[outcome] ?? "failed";
  const step = tellingStep(judged);
  const cause = step && causeIn(step);
  const error = attempts.findLast((attempt) => attempt.step === step && attempt.error)?.error;
  const lifetime_ms = outcome === "failed" && error ? LIFETIMES[error.cause] : undefined;
  const about = [
    approach,
    plainName(run.task_class ?? ""),
    ...(isShared ? [] : [task]),
    step?.ok ? "" : (cause ?? ""),
  ];
  return {
    kind: "taboo",
    title: `Avoid: ${excerpt(approach, 120)}`,
    symptom: isShared
      ? `This approach ${fate} in several projects.`
      : `This approach ${fate} on the task: ${task}`,
    root_cause: cause ?? `It ${fate}, and its run does not show why.`,
    steps: [ANOTHER_WAY],
    trigger: {
      calls: callsNamed(judged, approach),
      signatures: [],
      tasks: [...new Set(about)].filter(Boolean),
    },
    ...(lifetime_ms !== undefined && { lifetime_ms }),
  };
}

/** The step that best shows what went wrong: the last that failed, else complained, else said anything before the undoing. */
export function tellingStep({ steps }: JudgedRun): RecordedStep | undefined {
  const said = steps.filter(({ output, aborted }) => !aborted && output.trim() !== "");
  const before = said.filter(({ tool, input }) => !UNDOING.test(JSON.stringify([tool, input])));
  return (
    said.findLast(({ ok }) => !ok) ??
    before.findLast(({ output }) =>
      /error|fail|exceed|regress|timeout|timed out|spike|alert/i.test(output),
    ) ??
    said.findLast(({ output }) => output.trim().split(/\s+/, 4).length > 3)
  );
}

function causeIn({ output }: RecordedStep): string {
  const lines = linesOf(output);
  const isShort = lines.join(" ").length <= LONGEST_TASK;
  return excerpt(
    isShort ? lines.join(" ") : (unknownError(lines, [])?.line ?? lines.at(-1) ?? ""),
    LONGEST_TASK,
  );
}

/** A verdict is on the approach, so only a command that the approach spells out draws a caution. */
function callsNamed({ attempts }: JudgedRun, approach: string): CallPattern[] {
  const named = attempts
    .map(({ invocation }) => invocation)
    .filter((one) => isShell(one) && one.args.length > 1 && approach.includes(one.words.join(" ")));
  return named.slice(0, 1).map(({ program, args }) => ({ program, has: args.map(token), lacks: [] }));
}

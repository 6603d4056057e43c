import { classifyError, isShell, token } from "../../../calls/index.ts";
import type { CallPattern, LessonContent } from "../../../core/records/lesson-content.ts";
import type { RecordedStep } from "../../../core/records/run.ts";
import { excerpt } from "../../../core/wording.ts";
import { approachOf, isRepeatable, isRoutine, type JudgedRun } from "../../../memory/index.ts";
import { quoteOutput } from "../../../screening/index.ts";
import { plainName } from "../../../text/index.ts";
import { ANOTHER_WAY } from "../../drafting/draft-taboo.ts";
import { LONGEST_TASK } from "../../drafting/examples.ts";
import { LIFETIMES } from "../../drafting/lifetimes.ts";
import { wordStep } from "./word-way.ts";

const FATES: Record<string, string> = { rolled_back: "was rolled back", reverted: "was reverted" };
const MOST_STEPS_TOLD = 5;
const UNDOING = /\b(?:revert|roll(?:ed|ing)?[ _-]?back|undo)/i;

/** A taboo without its conditions, worded from the first run that was judged so. It quotes no task of a user's. */
export function wordTaboo(judged: JudgedRun, isShared: boolean): LessonContent {
  const { run, attempts, outcome } = judged;
  const approach = excerpt(approachOf(run) ?? "", LONGEST_TASK);
  const task = isShared || run.user_id !== null ? "" : excerpt(run.task, LONGEST_TASK);
  const fate = FATES[outcome] ?? "failed";
  const step = tellingStep(judged);
  const cause = step && causeIn(step);
  const error = attempts.findLast((attempt) => attempt.step === step && attempt.error)?.error;
  const lifetime_ms = outcome === "failed" && error ? LIFETIMES[error.cause] : undefined;
  const about = [approach, plainName(run.task_class ?? ""), task, step?.ok ? "" : (cause ?? "")];
  return {
    kind: "taboo",
    ...(run.approach?.trim()
      ? {
          title: `Avoid: ${excerpt(approach, 120)}`,
          symptom: `This approach ${fate}${placeOf(task, isShared)}`,
        }
      : wordUndoneWork(judged, `An earlier attempt ${fate}`, isShared)),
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

function placeOf(task: string, isShared: boolean): string {
  if (isShared) return " in several projects.";
  return task === "" ? " on an earlier task." : ` on the task: ${task}`;
}

/** With no approach on record, it is what the run did that was judged, and the task may still need doing. */
function wordUndoneWork(
  { run, attempts }: JudgedRun,
  fate: string,
  isShared: boolean,
): Pick<LessonContent, "title" | "symptom" | "body"> {
  const undoing = attempts.findIndex(({ invocation }) => UNDOING.test(invocation.words.join(" ")));
  const work = attempts
    .slice(0, undoing < 0 ? undefined : undoing)
    .filter(
      (one) =>
        one.status === "worked" && isRepeatable(one) && (one.role === "edits" || !isRoutine(one.invocation)),
    );
  const done = isShared ? [] : [...new Set(work.map((one) => wordStep([one])))].slice(0, MOST_STEPS_TOLD);
  return {
    title: `${fate}: ${excerpt(run.task, 120)}`,
    symptom: `A task like: ${excerpt(run.task, LONGEST_TASK)}`,
    ...(done.length > 0 && { body: `What that attempt did: ${done.join(" ")}` }),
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
  const report = classifyError(output);
  const lines = report.lines();
  const isShort = lines.join(" ").length <= LONGEST_TASK;
  return quoteOutput(isShort ? lines.join(" ") : (report.unknown()?.line ?? lines.at(-1) ?? ""));
}

/** A verdict is on the approach, so only a command that the approach spells out draws a caution. */
function callsNamed({ attempts }: JudgedRun, approach: string): CallPattern[] {
  const named = attempts
    .map(({ invocation }) => invocation)
    .filter((one) => isShell(one) && one.args.length > 1 && approach.includes(one.words.join(" ")));
  return named.slice(0, 1).map(({ program, args }) => ({ program, has: args.map(token), lacks: [] }));
}

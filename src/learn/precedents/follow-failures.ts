import {
  baseName,
  type Diagnostic,
  diagnosticsOf,
  type Edit,
  type Invocation,
  isLintRule,
  mainInvocations,
  mayHaveLostCode,
} from "../../calls/index.ts";
import type { RecordedStep } from "../../core/records/run.ts";
import { couldHide } from "./could-hide.ts";
import { FileTexts, lineShownBy } from "./file-texts.ts";
import { redoes } from "./redoes.ts";

/** A step, read once. */
export interface Move {
  step: RecordedStep;
  invocations: Invocation[];
  diagnostics: Diagnostic[];
  /** What it changed, if it worked. */
  edits: Edit[];
}

/** One diagnostic, from the step that first showed it to the one that no longer did. */
export interface Story {
  diagnostic: Diagnostic;
  /** The steps that showed it. */
  failures: [Move, ...Move[]];
  /** The steps between its first failure and its last. */
  tried: Move[];
  /** The steps between its last failure and its proof. */
  between: Move[];
  /** The call that did the failed one's job without it. */
  proof?: Move | undefined;
  /** The line that it points at, where its output shows none and another step did. It is never quoted. */
  source?: string | undefined;
  /** It names a file that the run edited at no time. */
  untouched?: boolean;
}

/** How many steps after a failure its proof may come. Code takes many edits to mend, and a call is soon tried again. */
const PATIENCE = { code: 60, test: 40, call: 12 };
/** Of one key in one output, so many are followed. More would show the same fix again. */
const MOST_PER_KEY = 3;

/** Follows each diagnostic of a run until a call gets past it. It takes time in proportion to the steps. */
export function followFailures(steps: readonly RecordedStep[]): Story[] {
  const stories: Story[] = [];
  let open: Story[] = [];
  const texts = new FileTexts();
  const edited = new Set<string>();
  for (const step of steps) {
    const edits = texts.changedBy(step);
    for (const { file } of edits) edited.add(baseName(file));
    const move = { step, invocations: mainInvocations(step), diagnostics: diagnosticsOf(step), edits };
    const fresh = firstFew(move.diagnostics).filter(
      (each) => !open.some(({ diagnostic }) => isSame(diagnostic, each)),
    );
    open = open.filter((story) => advance(story, move));
    for (const diagnostic of fresh) {
      const story: Story = { diagnostic, failures: [move], tried: [], between: [] };
      story.source = texts.lineAt(diagnostic);
      stories.push(story);
      open.push(story);
    }
  }
  return stories.map((story) => {
    const { file } = story.diagnostic;
    return { ...story, untouched: file !== undefined && !edited.has(baseName(file)) };
  });
}

export function lastFailure({ failures }: Story): Move {
  return failures.at(-1) ?? failures[0];
}

export function hasPassed({ step, diagnostics }: Move): boolean {
  return step.ok && !step.aborted && diagnostics.length === 0;
}

/** Adds a step to a story, and says whether the story goes on. */
function advance(story: Story, move: Move): boolean {
  if (move.diagnostics.some((each) => isSame(story.diagnostic, each))) {
    story.tried.push(...story.between.splice(0));
    story.failures.push(move);
    return true;
  }
  if (story.failures.length === 1 && story.between.every(({ edits }) => edits.length === 0))
    story.source ??= lineShownBy(move.step, story.diagnostic);
  if (getsPast(story, move)) story.proof = move;
  else story.between.push(move);
  return story.proof === undefined && story.between.length < PATIENCE[story.diagnostic.about];
}

function firstFew(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const chosen: Diagnostic[] = [];
  for (const diagnostic of diagnostics) {
    const akin = chosen.filter(({ key }) => key === diagnostic.key);
    if (akin.length < MOST_PER_KEY && !akin.some((other) => isSame(other, diagnostic)))
      chosen.push(diagnostic);
  }
  return chosen;
}

/** Line numbers move as a file is edited, so a place is known by its file and by what the message names. */
function isSame(one: Diagnostic, other: Diagnostic): boolean {
  if (one.about !== "code" || other.about !== "code") return one.key === other.key;
  return (
    one.wording === other.wording &&
    (one.key === other.key || mayHaveLostCode(one) || mayHaveLostCode(other)) &&
    (one.file === undefined || other.file === undefined || baseName(one.file) === baseName(other.file))
  );
}

function getsPast(story: Story, move: Move): boolean {
  const { diagnostic } = story;
  if (move.step.aborted || !redoes(move, lastFailure(story), diagnostic)) return false;
  if (couldHide(move, lastFailure(story), diagnostic)) return false;
  if (move.diagnostics.length === 0) return move.step.ok;
  if (diagnostic.about === "call" && isOtherFault(move, lastFailure(story), diagnostic)) return true;
  return move.diagnostics.every((other) => stageOf(other) >= stageOf(diagnostic) && stageOf(other) > 0);
}

/**
 * The option that was refused is gone, and the same program now fails for a reason of another kind. If it refuses
 * another option, or isn't found, the retry was one more guess.
 */
function isOtherFault(move: Move, failed: Move, { names }: Diagnostic): boolean {
  const has = ({ invocations }: Move, name: string): boolean =>
    invocations.some(({ args }) => args.includes(name));
  return (
    names.some((name) => name.startsWith("-") && has(failed, name) && !has(move, name)) &&
    move.diagnostics.every(({ key }) => !/^(?:unknown|missing) /.test(key))
  );
}

/**
 * A call has to start before its code is compiled, linted and tested. So a failure of an earlier stage hides whether
 * a later one's is still there, while one of the same or a later stage shows that it is gone.
 */
function stageOf(diagnostic: Diagnostic): number {
  if (diagnostic.about !== "code") return diagnostic.about === "call" ? 0 : 3;
  return isLintRule(diagnostic) ? 2 : 1;
}

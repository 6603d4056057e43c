import {
  baseName,
  type Diagnostic,
  diagnosticsOf,
  type Edit,
  headOf,
  type Invocation,
  isInlineCode,
  isLintRule,
  isShell,
  mainInvocations,
  mayHaveLostCode,
  partsOf,
  purposeOf,
  roleOf,
  UNFORMATTED,
} from "../../calls/index.ts";
import type { RecordedStep } from "../../core/records/run.ts";
import { couldHide } from "./could-hide.ts";
import { FileTexts } from "./file-texts.ts";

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
  /** It names a file that the run edited at no time. */
  untouched?: boolean;
}

/** How many steps after a failure its proof may come. Code takes many edits to mend, and a call is soon tried again. */
const PATIENCE = { code: 60, test: 40, call: 12 };
/** Of one key in one output, so many are followed. More would show the same fix again. */
const MOST_PER_KEY = 3;
/** The share of their parts that two calls must have in common for one to be another go at the other. */
const ALIKE = 0.5;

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

/** Whether a call does the job that a failed one was to do. */
function redoes(move: Move, failed: Move, diagnostic: Diagnostic): boolean {
  const culprits = culpritsOf(failed, diagnostic);
  return move.invocations.some((next) =>
    culprits.some((culprit) => {
      if (diagnostic.refused && isAskedFor(next, culprit, diagnostic)) return true;
      if (isShell(next) !== isShell(culprit)) return false;
      if (!isShell(culprit))
        return isSameTarget(next, culprit) && (diagnostic.about !== "call" || next.tool === culprit.tool);
      if (diagnostic.about !== "call") return checksTheSame(next, culprit, diagnostic);
      const shared = overlap(partsOf(failed.step, [culprit]), partsOf(move.step, [next]));
      return isAnotherGo(next, culprit, shared, diagnostic);
    }),
  );
}

/** A hook's reason tends to name the program or the tool to use in place of the one that it stopped. */
function isAskedFor(next: Invocation, culprit: Invocation, { line }: Diagnostic): boolean {
  return next.program !== culprit.program && line.split(/[^\w-]+/).includes(next.program);
}

/** `shared` is the share of their parts that the two have in common. */
function isAnotherGo(
  next: Invocation,
  culprit: Invocation,
  shared: number,
  { names, line }: Diagnostic,
): boolean {
  if (roleOf(next) !== roleOf(culprit)) return false;
  const purpose = purposeOf(culprit);
  const isStandIn = names.includes(culprit.program) && purpose !== undefined && purpose !== "install";
  if (isStandIn && purposeOf(next) === purpose) return true;
  if (runsSameTask(next, culprit)) return true;
  // What an error suggests in place of a test run has to run tests too. Anything else only prepares for it.
  const isSuggested =
    line.includes(`${next.program} ${next.args[0]}`) &&
    (purpose === undefined || purposeOf(next) === purpose);
  const isSameJob = (jobOf(next) === jobOf(culprit) || isSuggested) && !isInlineCode(next);
  return isSameJob ? shared >= ALIKE / 2 : shared > ALIKE && !haveOtherVerbs(next, culprit);
}

/** One of the project's tasks under another runner: `node --run db:check`, then `corepack pnpm run db:check`. */
function runsSameTask(next: Invocation, culprit: Invocation): boolean {
  const task = culprit.args.at(-1) ?? "";
  const isTask = /^[a-z]+(?::[a-z-]+)+$|^(?:build|test|lint|check|typecheck|format)$/.test(task);
  return isTask && next.program !== culprit.program && next.args.at(-1) === task;
}

/** Of `a && b`, the one that the diagnostic names, or whose purpose it fits. Otherwise the last, which ran only if all did. */
function culpritsOf({ invocations }: Move, { about, key, names, line, code }: Diagnostic): Invocation[] {
  const fitting = invocations.filter((one) => {
    if (key === UNFORMATTED) return purposeOf(one) === "format";
    if (about === "call")
      return (
        line.startsWith(`${one.program}:`) || [one.program, ...one.args].some((word) => names.includes(word))
      );
    return about === "test" ? purposeOf(one) === "test" : code !== undefined && purposeOf(one) === "lint";
  });
  if (fitting.length > 0) return fitting;
  return about === "code"
    ? invocations.filter((one) => purposeOf(one) !== "format" || one === invocations.at(-1))
    : invocations.slice(-1);
}

/** Tests compile the code too. But a run of other tests says nothing of the one that failed. */
function checksTheSame(next: Invocation, culprit: Invocation, { about, code, wording }: Diagnostic): boolean {
  const purpose = purposeOf(next);
  const isSameJob =
    jobOf(next) === jobOf(culprit) || (purpose !== undefined && purpose === purposeOf(culprit));
  const compilesToo = code === undefined || next.program === culprit.program;
  if (about === "code")
    return isSameJob || (compilesToo && purpose === "test" && purposeOf(culprit) === "build");
  return (
    isSameJob &&
    next.args.every(
      (arg) =>
        arg.startsWith("-") || culprit.args.includes(arg) || wording.includes(arg) || arg.endsWith("..."),
    )
  );
}

function jobOf(invocation: Invocation): string {
  return [
    invocation.program,
    ...headOf(invocation)
      .filter((word, at) => /^[a-z][\w:-]*$|\.\w+$/.test(word) && !(at > 0 && /^(?:run|exec)$/.test(word)))
      .slice(0, invocation.program === "git" ? 1 : 2),
  ].join(" ");
}

/** `git pull origin main` is no other go at `git push origin main`. */
function haveOtherVerbs(one: Invocation, other: Invocation): boolean {
  return (
    one.program === other.program &&
    jobOf(one) !== jobOf(other) &&
    (purposeOf(one) === undefined || purposeOf(one) !== purposeOf(other))
  );
}

/** A file may be looked for again in another folder, or with another extension. */
export function isSameTarget(one: Invocation, other: Invocation): boolean {
  const [file, otherFile] = [one, other].map(({ writes }) => baseName(writes[0] ?? "").replace(/\.\w+$/, ""));
  return file === otherFile && (file !== "" || one.tool === other.tool);
}

function overlap(one: readonly string[], other: readonly string[]): number {
  const shared = one.filter((part) => other.includes(part)).length;
  return shared / Math.max(1, one.length + other.length - shared);
}

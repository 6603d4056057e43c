import {
  baseName,
  type Diagnostic,
  editsOf,
  harmOf,
  headOf,
  type Invocation,
  isInlineCode,
  isShell,
  jobOf,
  type ProjectEvidence,
  parametersOf,
  partsOf,
  purposeOf,
  readCall,
  roleOf,
  UNFORMATTED,
} from "../../calls/index.ts";
import { canonicalJson } from "../../core/digest.ts";
import { fieldsOf } from "../../core/fields.ts";
import type { Precedent } from "../../core/records/precedent.ts";
import { type RecordedStep, SHELL_TOOL } from "../../core/records/run.ts";
import { detourIn } from "./detour.ts";
import { hasPassed, lastFailure, type Move, type Story } from "./follow-failures.ts";
import { type Done, editsFor, isSameFile, reworkedEdit } from "./mending-edits.ts";
import { quoteCall } from "./quote-call.ts";
import { isSameTarget } from "./redoes.ts";

/** What a story shows, and the steps of its deeds. */
export type Explanation = Pick<
  Precedent,
  "ending" | "call" | "detour" | "deeds" | "proof" | "dropped" | "added"
> & {
  done: RecordedStep[];
};

const MOST_DEEDS = 3;

/** Picks, of all that was done between a failure and its proof, what bears on the diagnostic. */
export function explain(story: Story, evidence: ProjectEvidence): Explanation {
  const { diagnostic, proof, between } = story;
  const failed = lastFailure(story);
  const call = quoteCall(failed.step);
  if (!proof) {
    // A dead end is worth telling without the steps that may not be quoted.
    const isHarmless = (step: RecordedStep): boolean => harmOf(step, evidence) === undefined;
    const { deeds, done } = gathered(
      triedIn(story).filter(({ step }) => step !== failed.step && isHarmless(step)),
    );
    const open = { ending: "open" as const, call, deeds, done, dropped: [], added: [] };
    const step = detourIn(story)?.step;
    return step && isHarmless(step) ? { ...open, detour: quoteCall(step), done: [...done, step] } : open;
  }

  const { dropped, added } = changeBetween(failed, proof);
  // Other options can make a fault in the code go unseen, but can't mend it.
  const mayBeTheCall =
    diagnostic.about === "call" || (dropped.length === 0 && between.every(onlyLooks) && addsSetUp(added));
  const changed =
    mayBeTheCall &&
    !holdsItsFix(proof, failed, diagnostic) &&
    (dropped.length + added.length > 0 || isReworded(failed, proof));
  const changesNothing = (move: Move): boolean => onlyLooks(move) && harmOf(move.step)?.kind !== "discards";
  // A service, a tool or a test may fail now and then. The code's faults don't.
  const isPassing =
    (diagnostic.about === "call" ||
      (diagnostic.about === "test" && hasPassed(proof) && !between.some(delegates))) &&
    between.every(changesNothing) &&
    !isEdit(proof);
  // A call that worked once it was changed owes nothing to what ran meanwhile, unless that met what the error names.
  const meanwhile =
    changed && failed.step.tool === SHELL_TOOL
      ? between.filter(({ step }) => diagnostic.names.some((name) => quoteCall(step).includes(name)))
      : between;
  const { deeds, done } = gathered(bearingOn(story, failed, meanwhile));
  return {
    ending: deeds.length > 0 || changed || isPassing ? "fixed" : "unexplained",
    call,
    deeds,
    done,
    proof: { call: quoteCall(proof.step, failed.step), passed: hasPassed(proof), changed },
    ...(changed ? { dropped, added } : { dropped: [], added: [] }),
  };
}

function gathered(done: readonly Done[]): Pick<Explanation, "deeds" | "done"> {
  const distinct = [...new Map(done.map((each) => [canonicalJson(each.deed), each])).values()].slice(
    0,
    MOST_DEEDS,
  );
  return { deeds: distinct.map(({ deed }) => deed), done: distinct.map(({ step }) => step) };
}

function bearingOn(story: Story, failed: Move, between: readonly Move[]): Done[] {
  const { diagnostic, proof } = story;
  // `sed -i … && make lint` edits the code and proves the edit in one call.
  const worked = [...between.filter(hasPassed), ...(proof && editsFirst(proof, failed) ? [proof] : [])];
  const reworked = diagnostic.refused && proof ? reworkedEdit(diagnostic, failed, proof) : [];
  if (reworked.length > 0) return reworked;
  const formatter = diagnostic.key === UNFORMATTED && [...worked, ...(proof ? [proof] : [])].find(repairs);
  if (formatter) return [called(formatter.step)];
  const edits = editsFor(story, failed, worked);
  if (edits.length > 0 && diagnostic.about !== "call") return edits;
  const calls = worked.filter((move) => prepares(move, failed, diagnostic));
  // Of several looks at the file that a tool refused to touch, the last is the one that counted.
  if (failed.step.tool !== SHELL_TOOL && calls.every(onlyLooks))
    return calls.slice(-1).map(({ step }) => looked(step));
  const own = proof && holdsItsFix(proof, failed, diagnostic) ? [proof] : [];
  // Where code was edited too, and not at the place, nothing says that a command was the cure.
  const isMuddled = diagnostic.about !== "call" && worked.some(isEdit);
  const named = isMuddled ? calls.filter((move) => isEdit(move)) : [...calls, ...own];
  return [...edits, ...named.slice(-MOST_DEEDS).map(({ step }) => called(step))].sort(
    (a, b) => a.step.position - b.step.position,
  );
}

/** Whether a call that worked can have cleared the way for the failed one. */
function prepares(move: Move, failed: Move, { about, file }: Diagnostic): boolean {
  const [culprit] = failed.invocations;
  // A patch names its files in its text, and its author looks at them through the shell.
  const patched = culprit?.writes.length === 0 && !isShell(culprit) ? editsOf(failed.step) : [];
  if (patched.length > 0)
    return move.invocations.some(
      (one) =>
        roleOf(one) === "looks" && one.args.some((arg) => patched.some((edit) => isSameFile(arg, edit.file))),
    );
  // One server's tools prepare for one another, as a snapshot of a page does for a click.
  const server = /^mcp__.+?__/.exec(failed.step.tool)?.[0];
  if (server !== undefined) return move.step.tool.startsWith(server) && move.step.tool !== failed.step.tool;
  if (culprit && !isShell(culprit))
    return move.invocations.some(
      (one) => one.writes.length > 0 && roleOf(one) === "looks" && isSameTarget(one, culprit),
    );
  if (move.step.tool !== SHELL_TOOL || move.edits.length > 0) return false;
  return readCall(move.step).some((one) => {
    const role = roleOf(one);
    // What a here-document or a script of several lines wrote is too long to quote.
    if (role === "edits")
      return (
        !/<<|\n/.test(`${fieldsOf(move.step.input).command}`) &&
        [...one.args, ...one.writes].some((word) =>
          file ? isSameFile(word, file) : /\.\w+$/.test(word) && failed.step.output.includes(baseName(word)),
        )
      );
    if (role === "looks" || one.program === "cd" || isInlineCode(one)) return false;
    if (headOf(one).some((word) => /^(?:list|ls|show|status|view)$/.test(word))) return false;
    if (keepsRecords(one) && one.program !== culprit?.program) return false;
    if (about === "call") return !["test", "lint"].includes(purposeOf(one) ?? "");
    return (
      one.program !== "git" &&
      (repairs(move) ||
        purposeOf(one) === "install" ||
        [one.program, ...headOf(one)].some((word) => /gen$|tidy|migrat|^(?:restore|deps.get)$/.test(word)))
    );
  });
}

/** Committing, pushing and commenting go on between any two calls, and change nothing for another program. */
function keepsRecords({ program, args }: Invocation): boolean {
  return program === "gh" || (program === "git" && /^(?:add|commit|push|fetch)$/.test(args[0] ?? ""));
}

/** Whether it runs a formatter, a generator, or a linter that mends what it finds. */
export function repairs({ invocations }: Move): boolean {
  return invocations.some(
    (one) =>
      (one.program !== "git" &&
        one.args.some((arg) => /^(?:--(?:fix|write|autocorrect)|-[wA]|\w+:fix)$/.test(arg))) ||
      (regenerates(one) && !one.args.some((arg) => /check|verify|dry|^--test$/i.test(arg))),
  );
}

export function regenerates(invocation: Invocation): boolean {
  return /^(?:format|generate)$/.test(`${jobOf(invocation)?.job}`) || invocation.args[0] === "lock";
}

/** The call that passed is the remedy itself: `cargo fmt && cargo clippy`, or `uv lock` after `uv lock --check`. */
function holdsItsFix(proof: Move, failed: Move, { about }: Diagnostic): boolean {
  const isRemedy = repairs(proof) && !repairs(failed);
  return isRemedy && (about !== "call" || proof.invocations.every(regenerates));
}

/** What was done between an open story's failures, and the other calls that failed alike. */
function triedIn(story: Story): Done[] {
  const { diagnostic, failures, tried } = story;
  const [first, ...later] = failures;
  // A test that keeps failing may be none of the session's business, so its edits are not known to be tries.
  if (diagnostic.about === "test") return [];
  const others = later.filter(
    (move) => diagnostic.about === "call" && changeBetween(first, move).added.length > 0,
  );
  return [...bearingOn(story, first, tried), ...others.map(({ step }) => called(step))];
}

function changeBetween(failed: Move, next: Move): Pick<Precedent, "dropped" | "added"> {
  // Of `a && b`, running only `b` again changes nothing about `b`.
  const redone = failed.invocations.filter((one) =>
    next.invocations.some(({ program, args }) => program === one.program && args[0] === one.args[0]),
  );
  const before = partsOf(failed.step, redone.length > 0 ? redone : failed.invocations);
  const after = partsOf(next.step, next.invocations);
  return {
    dropped: before.filter((part) => !after.includes(part)),
    added: after.filter((part) => !before.includes(part)),
  };
}

/** A change that leaves a call's parts as they were: another passage for an edit or a commit, quotes around a word, or `node@22` for `node@20`. */
function isReworded(failed: Move, next: Move): boolean {
  const quoted = ({ invocations }: Move): number =>
    invocations.flatMap(({ words }) => words).filter((word) => /["'\\]/.test(word)).length;
  const versioned = ({ invocations }: Move): string =>
    invocations.flatMap(({ args }) => args.filter((arg) => /[a-z][ =@]\d/i.test(arg))).join();
  const message = ({ invocations }: Move): string | undefined =>
    invocations.find(({ args }) => args[0] === "commit")?.args.find((arg) => arg.includes("\n"));
  if (failed.step.tool === SHELL_TOOL)
    return (
      message(next) !== message(failed) ||
      quoted(next) > quoted(failed) ||
      versioned(next) !== versioned(failed)
    );
  return canonicalJson(parametersOf(failed.step.input)) !== canonicalJson(parametersOf(next.step.input));
}

/** A variable or a build option, as opposed to an option that skips something or a narrower target. */
function addsSetUp(added: readonly string[]): boolean {
  return (
    added.some((part) => /^[A-Z_]+=|^--?(?:tags|features|all-features)$/.test(part)) &&
    !added.some((part) => /skip|ignore|disable|allow|\bno/i.test(part))
  );
}

function onlyLooks({ step }: Move): boolean {
  return readCall(step).every((one) => roleOf(one) === "looks");
}

/** A subagent's edits are in a run of its own. */
function delegates({ step }: Move): boolean {
  return /^(?:task|agent)/i.test(step.tool);
}

function isEdit({ step }: Move): boolean {
  return readCall(step).some((one) => roleOf(one) === "edits");
}

function editsFirst(proof: Move, failed: Move): boolean {
  return failed.step.tool === SHELL_TOOL && isEdit(proof);
}

function called(step: RecordedStep): Done {
  return { step, deed: { did: "call", call: quoteCall(step) } };
}

/** Which lines were looked at belongs to that day's task. */
function looked(step: RecordedStep): Done {
  const input = Object.fromEntries(parametersOf(step.input).filter(([name]) => /path$/i.test(name)));
  return {
    step,
    deed: { did: "call", call: quoteCall(step.tool === SHELL_TOOL ? step : { ...step, input }) },
  };
}

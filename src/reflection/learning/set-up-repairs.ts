import type { Fix, FixPart } from "../../core/records/case.ts";
import { isShell } from "../calls/invocation.ts";
import { purposeOf } from "../calls/roles.ts";
import { linesOf, showsFailedTests } from "../errors/diagnose.ts";
import type { Attempt, FailedAttempt } from "./attempts.ts";
import { type Aftermath, findFix } from "./find-fix.ts";

/** Options and variables that make a complaint go away without meeting it. */
const SILENCING =
  /skip|ignore|allow|disable|suppress|permissive|update|fix|warn|^-w$|-Wno|^--?no|transpile.?only/i;

/** Other flags, targets or runners can make failing tests pass by leaving them out. A step, a variable or a launcher can't. */
export function repairsSetUp({ parts }: Fix): boolean {
  return parts.every(
    ({ kind, key }) =>
      kind === "prepare" || key.startsWith("via:") || (kind === "add" && !key.startsWith("-")),
  );
}

/**
 * What cured an error that reads like a fault in the code, if the code had no part in it: the same job then worked
 * with nothing edited, after a step such as generating code, or with another variable or option.
 */
export function cureWithoutEdits(failed: FailedAttempt, later: readonly Attempt[]): Aftermath | undefined {
  if (failed.scratch || purposeOf(failed.invocation) === "lint") return undefined;
  const end = later.findIndex(mayChangeCode);
  const aftermath = findFix(failed, end < 0 ? later : later.slice(0, end));
  const { fix } = aftermath;
  if (!fix) return undefined;
  const onlyAdds = fix.parts.every(({ kind }) => kind === "add" || kind === "prepare");
  const isRepair = repairsSetUp(fix) || (onlyAdds && !showsFailedTests(linesOf(failed.step.output)));
  return isRepair && !fix.parts.some(silences) ? aftermath : undefined;
}

/** Nothing says what a script written for the occasion or an unknown tool does, so either may be an edit. */
function mayChangeCode({ invocation, role, scratch }: Attempt): boolean {
  const movesHistory = invocation.program === "git" && invocation.args[0] !== "submodule";
  const rewrites =
    purposeOf(invocation) === "format" || invocation.args.some((arg) => /^(?:--)?(?:fix|write)$/.test(arg));
  return (
    role === "edits" ||
    scratch ||
    !isShell(invocation) ||
    movesHistory ||
    rewrites ||
    /^(?:mv|cp)$/.test(invocation.program)
  );
}

function silences({ kind, key, text }: FixPart): boolean {
  return (kind === "add" || key.endsWith("=")) && SILENCING.test(text);
}

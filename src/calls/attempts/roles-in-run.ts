import type { Step } from "../../core/records/run.ts";
import { type Invocation, isShell } from "../invocation.ts";
import { readCall } from "../read-call.ts";
import { type Role, roleOf } from "../roles.ts";

export type RoleOf = (invocation: Invocation) => Role;

/** How the GNU, BSD and BusyBox utilities refuse one another's options. The last is BSD's `sed` misreading `-i`. */
const REFUSED_OPTION =
  /^(\w+): (?:(?:illegal|invalid|unrecogni[sz]ed|unknown) option\b|-\w+: unknown primary|\d+: "[\w./-]+": )/m;

/**
 * The role of each invocation in one run. A utility that only looks or edits is no culprit, unless it refused an
 * option: systems differ in those, so it then counts as running, with that call's operands, throughout the run.
 */
export function rolesInRun(steps: readonly Step[]): RoleOf {
  const refused = steps.flatMap((step) => {
    const program = step.ok ? undefined : REFUSED_OPTION.exec(step.output)?.[1];
    return program === undefined
      ? []
      : readCall(step).filter((one) => isShell(one) && one.program === program);
  });
  const isAnotherGo = (one: Invocation): boolean =>
    refused.some(({ program, args }) => program === one.program && mayRetry(args, one.args));
  return (invocation) => (isAnotherGo(invocation) ? "runs" : roleOf(invocation));
}

function mayRetry(refused: readonly string[], args: readonly string[]): boolean {
  return (
    !args.includes("--help") &&
    (args.at(-1) === refused.at(-1) || (args.length > 0 && args.every((arg) => arg.startsWith("-"))))
  );
}

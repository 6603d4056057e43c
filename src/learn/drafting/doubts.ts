import { isLookup, isShell, roleOf } from "../../calls/index.ts";
import type { Failure, FixPart, Situated } from "../../core/records/case.ts";
import { invocationOf, RECURRING, sessionsOf } from "../../memory/index.ts";
import { quoteOutput } from "../../screening/index.ts";

/** Why a lesson that cites `failures`, and advises the `parts` that cured some of them, must wait for a maintainer. */
export function doubtAbout(
  failures: readonly Failure[],
  cured: readonly Situated<Failure>[],
  parts: readonly FixPart[],
): string | undefined {
  if (failures.some(({ error: { subject = "" } }) => quoteOutput(subject) !== subject))
    return "The name that it takes from the error reads like an instruction.";
  const calls = [
    ...cured.flatMap(({ fix }) => fix ?? []),
    ...parts.flatMap(({ call }) => (call ? { call } : [])),
  ];
  // What a command or an edit may do can be read from it, and the gate does that. A tool of the caller's is opaque.
  const changing = calls
    .map(invocationOf)
    .find((call) => !isShell(call) && roleOf(call) === "runs" && !isLookup(call));
  const confirmed = cured.filter(({ outcome }) => outcome === "succeeded");
  if (changing && sessionsOf(confirmed) < Math.min(RECURRING, sessionsOf(cured)))
    return `${changing.program} may change things, and its call going through doesn't show that the task was done right. Too few of these runs were judged to have succeeded.`;
  return undefined;
}

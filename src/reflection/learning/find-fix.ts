import type { Fix, FixPart } from "../../core/records/case.ts";
import { callOf } from "../calls/invocation.ts";
import { swapsWorkingCopy } from "../calls/roles.ts";
import type { Attempt, FailedAttempt } from "./attempts.ts";
import { changesBetween } from "./changes.ts";
import { withValue } from "./evidence.ts";
import { isNamedBy, isSubject } from "./naming.ts";
import { preparation } from "./preparation.ts";
import { closingSubstitution, substitution } from "./substitution.ts";

export interface Aftermath {
  fix?: Fix;
  /** The keys of what was tried in vain. */
  tried: string[];
}

/** What happened since the error was last seen. */
interface Stretch {
  prepared: FixPart[];
  /** A file was changed in a way that the error doesn't account for, so that may be what cured it. */
  edited: boolean;
  /** The error is gone, and only a success is awaited to prove it. */
  settled: boolean;
}

/** How many attempts after a failure can still be its fix. */
export const HORIZON = 40;

/**
 * Follows a failure through the attempts after it, past the remedies that didn't help, to the one that worked.
 * `closing` is the attempt with which its run succeeded, if it did.
 */
export function findFix(failed: FailedAttempt, later: readonly Attempt[], closing?: Attempt): Aftermath {
  const tried = new Set<string>();
  let stretch: Stretch = { prepared: [], edited: false, settled: false };
  for (const [index, attempt] of later.entries()) {
    const isAllThatWasDone =
      attempt === closing && later.slice(0, index).every(({ status }) => status !== "worked");
    const changes =
      retryOf(failed, attempt, later.slice(index + 1), stretch) ??
      (isAllThatWasDone ? closingSubstitution(failed, attempt) : undefined);
    for (const part of refused(failed, attempt, changes)) tried.add(part.key).add(withValue(part));
    if (changes === undefined) {
      note(stretch, failed, attempt);
      continue;
    }
    const parts = credited([...stretch.prepared, ...changes], stretch);
    if ((attempt.error ?? attempt.fault)?.signature === failed.error.signature) {
      for (const part of parts) tried.add(part.key).add(withValue(part));
      stretch = { prepared: [], edited: false, settled: false };
    } else if (attempt.status === "worked") {
      if (parts.length === 0 && changes.length > 0) continue;
      const fix = { parts, call: callOf(attempt.invocation), memory_id: attempt.step.memory_id };
      return { ...(parts.length > 0 && { fix }), tried: [...tried] };
    } else if (attempt.status !== "unknown" && changes.length === 0) {
      if (parts.length === 0) break;
      stretch = { prepared: parts, edited: false, settled: true };
    }
  }
  return { tried: [...tried] };
}

/** How the attempt differs from the failed one, if it is another go at the same job. Empty for the same call. */
function retryOf(
  failed: FailedAttempt,
  attempt: Attempt,
  rest: readonly Attempt[],
  stretch: Stretch,
): FixPart[] | undefined {
  if (attempt.role !== "runs") return undefined;
  const changes = changesBetween(
    failed,
    attempt.invocation,
    stretch.prepared.length === 0 && !stretch.edited,
  );
  if (changes?.length === 0) return changes;
  // What lets the very same call work next has prepared for it, however much it looks like a replacement.
  const next = rest.find(({ role }) => role === "runs");
  const enablesCall =
    next?.status === "worked" && changesBetween(failed, next.invocation, false)?.length === 0;
  const isVariant = changes?.every(({ kind }) => kind === "add" || kind === "drop") ?? false;
  if (enablesCall && !isVariant) return undefined;
  return changes ?? substitution(failed, attempt);
}

/** The remedies in the attempt that its own error names, and that therefore don't exist here. */
function refused(failed: FailedAttempt, attempt: Attempt, changes: FixPart[] | undefined): FixPart[] {
  const { error } = attempt;
  if (!error || isNamedBy(error, failed.invocation)) return [];
  const parts = changes ?? [preparation(failed, attempt) ?? []].flat();
  return parts.filter(({ text }) => text.split(" ").some((word) => isSubject(word, error.subject)));
}

function note(stretch: Stretch, failed: FailedAttempt, attempt: Attempt): void {
  if (stretch.settled || attempt.status !== "worked") return;
  const swapsCode = failed.invocation.program !== "git" && swapsWorkingCopy(attempt.invocation);
  // The folders and files that a script written for the occasion needs are as much its own as its text.
  const furnishesScratch = failed.scratch && /^(?:mkdir|touch)$/.test(attempt.invocation.program);
  const isEdit = swapsCode || furnishesScratch || (failed.scratch && attempt.role === "edits");
  const part = isEdit ? undefined : preparation(failed, attempt);
  if (part) stretch.prepared.push({ ...part, memory_id: attempt.step.memory_id });
  else if (attempt.role === "edits" || isEdit) stretch.edited = true;
}

/** After an edit, only what the error itself accounts for gets the credit. */
function credited(parts: readonly FixPart[], { edited }: Stretch): FixPart[] {
  const distinct = parts.filter(({ key }, index) => parts.findIndex((part) => part.key === key) === index);
  return distinct.filter(({ evident }) => evident || !edited);
}

import {
  type Attempt,
  baseName,
  headOf,
  type Invocation,
  isInterpreter,
  isLookup,
  isShell,
  purposeOf,
  roleOf,
  WELL_KNOWN_PROGRAMS,
} from "../../calls/index.ts";

const BOOKKEEPING =
  /^(?:git (?:add|commit|stash|checkout|restore|switch)|mkdir|touch|rm|cp|mv|chmod|source|export)$/;

/** What an invocation does, whatever it does it to: `npm build`, `git tag`, `python migrate.py`, `edit CHANGELOG.md`. */
export function jobOf(invocation: Invocation): string {
  const { program, writes, args } = invocation;
  if (roleOf(invocation) === "edits") return `edit ${baseName(writes[0] ?? args.at(-1) ?? "")}`;
  const hasVerbs = !isShell(invocation) || isInterpreter(program) || WELL_KNOWN_PROGRAMS.has(program);
  return [program, ...(hasVerbs ? headOf(invocation).slice(0, 1) : [])].join(" ");
}

/** Whether an attempt can be a step of a playbook. Moving about, and code written for the occasion, can't. */
export function isRepeatable({ invocation, scratch }: Attempt): boolean {
  return !scratch && invocation.program !== "cd" && jobOf(invocation) !== "edit ";
}

/** Whether an invocation only checks, fetches, edits or tidies, as the steps of almost any task do. */
export function isRoutine(invocation: Invocation): boolean {
  const isChecking = purposeOf(invocation) !== undefined && purposeOf(invocation) !== "install";
  return (
    isChecking ||
    isLookup(invocation) ||
    roleOf(invocation) === "edits" ||
    BOOKKEEPING.test(jobOf(invocation))
  );
}

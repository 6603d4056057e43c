import type { Failure, FixPart, Success } from "../../core/records/case.ts";
import type { Environment } from "../../core/records/environment.ts";
import { invocationOf } from "./evidence.ts";

/** The facts that these failures prove, whatever their runs recorded: that a tool or a module was not there. */
export function absentFacts(failures: readonly Failure[], successes: readonly Success[] = []): Environment {
  return Object.fromEntries(
    failures.flatMap((failure) => absentKey(failure, successes) ?? []).map((key) => [key, null]),
  );
}

function absentKey(failure: Failure, successes: readonly Success[]): string | undefined {
  const { cause, subject } = failure.error;
  if (subject === undefined || !/^[\w@][\w@./+-]*$/.test(subject)) return undefined;
  const name = subject.toLowerCase();
  if (cause === "missing_tool") return `tool.${name}`;
  // A dotted name is a part of some package, and no fact speaks of those.
  if (cause !== "missing_module" || /^\w+\.[\w.]+$/.test(name)) return undefined;

  // A module that one interpreter lacks, or that came back without being installed by name, was there all along.
  const { spelling } = invocationOf(failure);
  const worksOtherwise = successes.some(
    (one) => one.program === subject && invocationOf(one).spelling !== spelling,
  );
  const isPinned = spelling.startsWith("/") && worksOtherwise;
  return !isPinned && (failure.fix?.parts ?? []).every((part) => showsAbsence(part, name))
    ? `dep.${name}`
    : undefined;
}

function showsAbsence({ kind, text }: FixPart, name: string): boolean {
  return (
    kind === "use" ||
    (kind === "prepare" && / (?:install|add|get|i) /.test(text) && text.toLowerCase().includes(name))
  );
}

import type { Failure } from "../../core/records/case.ts";
import type { Environment } from "../../core/records/environment.ts";

/**
 * The facts that a failure proves, whatever its run recorded: that a tool or a module was not there.
 * A module that came back without being installed by name was there all along, in the wrong place or undone.
 */
export function absentFacts({ error: { cause, subject }, fix }: Failure): Environment {
  if (subject === undefined || !/^[\w@][\w@./+-]*$/.test(subject)) return {};
  const name = subject.toLowerCase();
  if (cause === "missing_tool") return { [`tool.${name}`]: null };
  const wasAbsent = (fix?.parts ?? []).every(
    ({ kind, text }) =>
      kind === "use" ||
      (kind === "prepare" && /\b(?:install|add|get|i) /.test(text) && text.toLowerCase().includes(name)),
  );
  return cause === "missing_module" && wasAbsent ? { [`dep.${name}`]: null } : {};
}

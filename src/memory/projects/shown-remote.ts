import { type Invocation, isFlag, readCall } from "../../calls/index.ts";
import { normaliseRemote } from "../../conditions/index.ts";
import type { Run } from "../../core/records/run.ts";

/** How git names the repository that it talked to, or lists as `origin`. */
const ADDRESS = /^(?:To|From) (\S+)$|^origin\t(\S+) \(fetch\)$/gm;

/** The address of `origin`, if git printed it before the session had moved to another folder. */
export function remoteShownBy({ project, events }: Pick<Run, "project" | "events">): string | undefined {
  if (project.path === undefined) return undefined;
  const steps = events.filter((event) => event.type === "step");
  const lastShown = steps.findLastIndex(({ output }) => output.search(ADDRESS) >= 0);
  for (const step of steps.slice(0, lastShown + 1)) {
    const invocations = readCall(step);
    if (invocations.some((invocation) => mayLeave(invocation, project.path))) return undefined;
    const talks = invocations.filter(({ program, args }) => program === "git" && args.some(isAboutRemotes));
    if (talks.length === 0 || !talks.every(asksOrigin)) continue;
    const printed = [...step.output.matchAll(ADDRESS)].flatMap(
      ([, to, listed]) => normaliseRemote(`${to ?? listed}`) ?? [],
    );
    // Submodules and hooks print the addresses of other repositories.
    if (new Set(printed).size === 1) return printed[0];
  }
  return undefined;
}

function mayLeave({ program, args, folder }: Invocation, top: string | undefined): boolean {
  const target = program === "cd" || program === "pushd" ? (args[0] ?? "~") : folder;
  return target !== undefined && target !== top;
}

function isAboutRemotes(word: string): boolean {
  return ["push", "pull", "fetch", "remote"].includes(word);
}

function asksOrigin({ args: [verb = "", ...rest] }: Invocation): boolean {
  const [remote = "origin"] = rest.filter((word) => !isFlag(word));
  return isAboutRemotes(verb) && remote === "origin" && !rest.includes("--all");
}

import { induceConditions } from "../../conditions/induce.ts";
import { conditionFor } from "../../conditions/print.ts";
import type { Failure, Situated } from "../../core/records/case.ts";
import type { Environment, Preconditions } from "../../core/records/environment.ts";
import { isShell } from "../calls/invocation.ts";
import { purposeOf } from "../calls/roles.ts";
import { invocationOf } from "./evidence.ts";

const PACKAGE_MANAGERS = /^(?:npm|pnpm|yarn|bun|pip|uv|poetry|pipenv|conda)$/;
const NO_PROJECT = "The set-up is that of the sessions that this was learned from";

/**
 * A lesson starts as narrow as its evidence: its project, the recorded facts that its failures and their fix
 * involve, whatever sets it apart from `elsewhere`, and the absence of what was missing.
 */
export function lessonConditions(
  sources: readonly Situated<Failure>[],
  absent: Environment,
  elsewhere: Environment[] = [],
): Preconditions {
  const project = sources[0]?.environment.project;
  const given = typeof project === "string" ? [conditionFor("project", project)] : [];
  const induced = induceConditions({
    worked: sources.map(({ environment }) => environment),
    failed: elsewhere,
    relevant: [...new Set(sources.flatMap(relevantKeys))].filter((key) => !(key in absent)),
    given,
  });
  const { must = given.length > 0 ? given : [NO_PROJECT], must_not = [], typical_env } = induced ?? {};
  const missing = Object.keys(absent)
    .sort()
    .map((key) => conditionFor(key, null));
  return {
    must,
    must_not: [...new Set([...must_not, ...missing])],
    typical_env: { ...(typeof typical_env === "object" && typical_env), ...absent },
  };
}

/** The keys of the environment that a failure and its fix have to do with, likeliest first. */
export function relevantKeys(failure: Failure): string[] {
  const { error, fix, program } = failure;
  const invocation = invocationOf(failure);
  const programs = (fix?.parts ?? []).flatMap(({ pattern }) => pattern?.program ?? []);
  const isReplaced = fix?.parts.some(({ kind }) => kind === "use") ?? false;
  const involves: [boolean, ...string[]][] = [
    [programs.some((name) => PACKAGE_MANAGERS.test(name)), "package_manager"],
    [error.cause === "module_system", "module_type"],
    [isReplaced && purposeOf(invocation) === "test", "test_runner"],
    [error.cause === "usage", `dep.${program.toLowerCase()}`, `runtime.${program.toLowerCase()}`],
    [error.cause === "usage" && program === "git", "git.default_branch"],
    [!isShell(invocation) || /\b(?:element|selector|locator)\b/i.test(error.line), "renderer"],
  ];
  return involves.flatMap(([holds, ...keys]) => (holds ? keys : []));
}

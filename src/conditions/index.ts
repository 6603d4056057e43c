// Parse, evaluate, explain and induce preconditions. Pure.

export { type ClauseResult, checkPreconditions, keysOf, PARTS } from "./check-preconditions.ts";
export { describeFact, explainClause } from "./explain.ts";
export { type Fact, factOf, mergeEnvironments, valuesOf } from "./facts.ts";
export { induceConditions } from "./induce.ts";
export { canonicalKey, familyOf, isVersionKey, PROJECT_ALIASES } from "./keys.ts";
export { matchProjects } from "./match-project.ts";
export { narrowConditions } from "./narrow.ts";
export { isAbsolutePath } from "./normalise-path.ts";
export { normaliseRemote } from "./normalise-remote.ts";
export { parseCondition } from "./parse.ts";
export {
  acceptPreconditions,
  type PreconditionsInput,
  preconditionsInputSchema,
} from "./preconditions-input.ts";
export { conditionFor } from "./print.ts";
export { aliasesOf, aliasKind, isBetterName, nameOf, otherNames } from "./project-aliases.ts";
export { printVersion, readVersion } from "./read-version.ts";
export { isCallersOwn, keysIn } from "./shared-traits.ts";
export { typicality } from "./typicality.ts";
export { readRange, versionMatches } from "./version-range.ts";

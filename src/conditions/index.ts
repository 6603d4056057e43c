// Parse, evaluate, explain and induce preconditions. Pure.

export {
  type ClauseResult,
  checkPreconditions,
  describeFact,
  explainClause,
  keysOf,
  PARTS,
} from "./check-preconditions.ts";
export { type Fact, factOf, mergeEnvironments, valuesOf } from "./facts.ts";
export { induceConditions, narrowConditions } from "./induce.ts";
export {
  canonicalKey,
  documentedKey,
  familyOf,
  isDetectable,
  isVersionKey,
  PROJECT_ALIASES,
} from "./keys.ts";
export { conditionFor, parseCondition } from "./parse.ts";
export {
  acceptPreconditions,
  type PreconditionsInput,
  preconditionsInputSchema,
} from "./preconditions-input.ts";
export {
  aliasesOf,
  aliasKind,
  hasPartedFrom,
  isAbsolutePath,
  isRenamedBy,
  locatorOf,
  matchProjects,
  nameOf,
  normaliseRemote,
  otherNames,
  readLocator,
} from "./project-aliases.ts";
export { knownValues, remarksOn } from "./remarks.ts";
export { isCallersOwn, keysIn } from "./shared-traits.ts";
export { typicality } from "./typicality.ts";
export { compareVersions, inModernJava, printVersion, readVersion } from "./version.ts";
export { readRange, versionMatches } from "./version-range.ts";

// What a tool call is and does: shell parsing, errors and attempts. Pure.

export { type Attempt, attemptsOf, type FailedAttempt, hasFailed } from "./attempts/attempts.ts";
export {
  blamedPhrase,
  isMentioned,
  isNamedBy,
  isRecord,
  isSubject,
  stemOf,
  suggests,
} from "./attempts/naming.ts";
export { verdictOn } from "./attempts/verdict.ts";
export { mainInvocations, parametersOf, partsOf } from "./call-parts.ts";
export { type Edit, editsOf } from "./edits.ts";
export { classifyError, errorWords } from "./errors/classify-error.ts";
export {
  type Diagnostic,
  diagnosticsOf,
  isLintRule,
  mayHaveLostCode,
  templateOf,
  UNFORMATTED,
} from "./errors/diagnostics.ts";
export { linesOf } from "./errors/output-lines.ts";
export { type Symptom, symptomDescribed, symptomsPrinted } from "./errors/symptoms.ts";
export { cutsShort, filtersOf } from "./filters.ts";
export { describeHarm, type Harm, type ProjectEvidence, worst } from "./harm/harm.ts";
export { harmOf, harmOfChange, isSafeToAdd } from "./harm/harm-of.ts";
export { baseName, callOf, type Invocation, isCosmetic, isFlag, isPath, isShell } from "./invocation.ts";
export { isAssignment, isTaskRunner, jobOf, portable } from "./jobs.ts";
export {
  fits,
  folderToken,
  headOf,
  holdsPhrases,
  isInterpreter,
  spellingToken,
  token,
  tokensOf,
} from "./patterns.ts";
export { readCall, readCommand, toolInvocation } from "./read-call.ts";
export {
  haveOtherPurposes,
  isInlineCode,
  isLookup,
  purposeOf,
  roleOf,
  swapsWorkingCopy,
  WELL_KNOWN_PROGRAMS,
} from "./roles.ts";

import type { FixPart } from "../../core/records/case.ts";
import { callOf, type Invocation, isFlag, isShell } from "../calls/invocation.ts";
import { folderToken, headOf, token } from "../calls/patterns.ts";
import { isLookup, purposeOf } from "../calls/roles.ts";
import type { Attempt, FailedAttempt } from "./attempts.ts";
import { isMentioned, suggests } from "./naming.ts";

/** The attempt as a step that prepares for the failed call, unless it is of a kind that prepares nothing. */
export function preparation(
  failed: FailedAttempt,
  { invocation, role, scratch, step }: Attempt,
): FixPart | undefined {
  const { program, args, settings, words } = invocation;
  if (role === "edits") return editing(failed, invocation);
  const purpose = purposeOf(invocation);
  if (scratch || isLookup(invocation) || (role === "runs" && (purpose === "test" || purpose === "lint")))
    return undefined;
  const prepare = {
    kind: "prepare",
    text: isShell(invocation) ? words.join(" ") : program,
    call: callOf(invocation),
  } as const;

  // Setting a variable or moving for the rest of the session is the same fix as doing so for one command.
  if (program === "cd") {
    const isAlone = !/&&|;|\n/.test(JSON.stringify(step.input));
    const key = folderToken(args[0] ?? "");
    return isAlone
      ? {
          ...prepare,
          key,
          evident: false,
          pattern: { program: failed.invocation.program, has: [key], lacks: [] },
        }
      : undefined;
  }
  const [variable] = program === "export" ? Object.keys(settings) : [];
  const has = variable === undefined ? operandsOf(invocation) : [`${variable}=`];
  const key =
    variable === undefined
      ? `after ${[program === "." ? "source" : program, ...has].join(" ")}`
      : `${variable}=`;
  const evident = variable === undefined ? isCalledFor(failed, invocation) : isMentioned(failed, variable);
  return { ...prepare, key, evident, pattern: { program, has, lacks: [] } };
}

/** An edit is a step only if it makes what was missing, or is a one-line repair of the set-up that can be repeated. */
function editing(failed: FailedAttempt, invocation: Invocation): FixPart | undefined {
  const { program, words, writes } = invocation;
  const [file] = writes;
  // A script that was run before it was written is a slip, and no part of the set-up.
  if (file !== undefined && headOf(failed.invocation).includes(file)) return undefined;
  const isOneLiner = ["sed", "perl", "echo", "printf"].includes(program);
  const evident = namesSubject(failed, isOneLiner && file !== undefined ? [...words, file] : writes);
  if (!evident && !(isOneLiner && failed.error.cause !== "other" && !failed.scratch)) return undefined;
  const text = isOneLiner ? words.join(" ") : "";
  return { kind: "prepare", key: `edit ${file ?? ""} ${text}`.trim(), text, evident, file };
}

function operandsOf(invocation: Invocation): string[] {
  if (!isShell(invocation)) return headOf(invocation);
  const operands = invocation.args.filter((arg) => !isFlag(arg));
  // The remote and the branch may be left out, and it is the same step.
  const isSync = invocation.program === "git" && /^(?:pull|fetch|commit)$/.test(operands[0] ?? "");
  return (isSync ? operands.slice(0, 1) : operands).map(token);
}

function isCalledFor(failed: FailedAttempt, invocation: Invocation): boolean {
  const { cause } = failed.error;
  const restoresPackages = purposeOf(invocation) === "install" && operandsOf(invocation).length === 1;
  if (restoresPackages && (cause === "missing_module" || cause === "missing_tool")) return true;
  const [verb] = headOf(invocation);
  const name = isShell(invocation) ? `${invocation.program} ${verb}` : invocation.program;
  return (
    (invocation.program !== "rm" && namesSubject(failed, invocation.args)) ||
    suggests(failed.step.output, name)
  );
}

function namesSubject({ error }: FailedAttempt, words: readonly string[]): boolean {
  const plain = (text: string): string =>
    ` ${text
      .toLowerCase()
      .replace(/[^a-z0-9]+/g, " ")
      .trim()} `;
  const { subject } = error;
  return (
    subject !== undefined &&
    error.cause !== "usage" &&
    words.some((word) => plain(word).includes(plain(subject)))
  );
}

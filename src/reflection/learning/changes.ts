import type { FixPart } from "../../core/records/case.ts";
import { baseName, type Invocation, isShell } from "../calls/invocation.ts";
import { folderToken, headOf, spellingToken, token } from "../calls/patterns.ts";
import { argumentChanges } from "./argument-changes.ts";
import type { FailedAttempt } from "./attempts.ts";
import { isMentioned, isRecord, isSubject, suggests } from "./naming.ts";

/**
 * What a retry of the same program changed. Undefined when it has another job, such as a different target.
 * A change of folder counts only if `nothingElseHappened`, since agents move about for many reasons.
 */
export function changesBetween(
  failed: FailedAttempt,
  retry: Invocation,
  nothingElseHappened: boolean,
): FixPart[] | undefined {
  const { invocation } = failed;
  if (invocation.program !== retry.program) return undefined;
  if (!isShell(retry) && headOf(invocation).join() !== headOf(retry).join()) return undefined;
  const isOtherRecord = ([name, value]: [string, string]): boolean =>
    isRecord(value) && isRecord(invocation.settings[name] ?? "") && value !== invocation.settings[name];
  if (!isShell(retry) && Object.entries(retry.settings).some(isOtherRecord)) return undefined;
  const inArguments = aliasChanges(failed, retry) ?? argumentChanges(failed, retry);
  if (!inArguments) return undefined;
  const parts = [...spellingChange(failed, retry), ...settingChanges(failed, retry), ...inArguments];
  const { folder, program } = retry;
  const moved = folder !== undefined && baseName(folder) !== baseName(invocation.folder ?? "");
  if (!moved || parts.length > 0 || !nothingElseHappened) return parts;
  const key = folderToken(folder);
  return [
    { kind: "add", key, text: `cd ${folder}`, evident: false, pattern: { program, has: [key], lacks: [] } },
  ];
}

/** For a retry that reaches the same program by an alias: `cargo tool list` after `cargo run --bin x -- tool list`. */
function aliasChanges(failed: FailedAttempt, retry: Invocation): FixPart[] | undefined {
  const { invocation, error } = failed;
  const args = invocation.args.slice(invocation.args.indexOf("--") + 1);
  const [alias] = args;
  if (args.length === invocation.args.length || alias === undefined || alias !== retry.args[0])
    return undefined;
  const rest = argumentChanges({ ...failed, invocation: { ...invocation, args } }, retry);
  const pattern = { program: retry.program, has: [token(alias)], lacks: ["--"] };
  const evident = suggests(error.line, `${retry.program} ${alias}`);
  return rest && [{ kind: "respell", key: `as ${alias}`, text: alias, evident, pattern }, ...rest];
}

function spellingChange({ invocation, error }: FailedAttempt, retry: Invocation): FixPart[] {
  if (invocation.spelling === retry.spelling) return [];
  const [executable = ""] = invocation.spelling.split(" ");
  const evident = isSubject(executable, error.subject) || invocation.program === error.subject;
  const plain = ({ spelling }: Invocation): string => spelling.replace(/^(python|pip)[\d.]*/, "$1");
  if (!evident && plain(invocation) === plain(retry)) return [];
  const key = spellingToken(retry);
  return [
    {
      kind: "respell",
      key,
      text: retry.spelling,
      evident,
      pattern: { program: retry.program, has: [key], lacks: [] },
    },
  ];
}

function settingChanges(failed: FailedAttempt, retry: Invocation): FixPart[] {
  const before = new Map(Object.entries(failed.invocation.settings));
  const dropped = [...before.keys()]
    .filter((name) => !Object.hasOwn(retry.settings, name))
    .map(
      (name): FixPart => ({
        kind: "drop",
        key: `drop ${name}=`,
        text: name,
        evident: isMentioned(failed, name),
      }),
    );
  const added = Object.entries(retry.settings)
    .filter(([name, value]) => before.get(name) !== value)
    .map(([name, value]): FixPart => {
      const old = before.get(name);
      const phrase = token(old === undefined ? `${name}=` : `${name}=${value}`);
      const reshaped = old !== undefined && shapeOf(value) !== "" && shapeOf(value) !== shapeOf(old);
      return {
        kind: "add",
        key: reshaped ? `${name}~${shapeOf(value)}` : phrase,
        text: `${name}=${value}`,
        evident:
          old === undefined
            ? isMentioned(failed, name) || isEncodingFix(failed, name)
            : isSubject(old, failed.error.subject),
        pattern: { program: retry.program, has: [phrase], lacks: [] },
      };
    });
  return [...added, ...dropped];
}

function isEncodingFix({ error }: FailedAttempt, name: string): boolean {
  return error.signature === "text encoding" && /^(?:LANG|LC_\w+)$|ENCODING|UTF8/.test(name);
}

/** The notation of a value, where it has one: `9999-99-99`, `https:`, or the `//` of an XPath. */
function shapeOf(value: string): string {
  if (/^\d+[-/:.]\d+[-/:.]\d+/.test(value)) return value.replace(/\d/g, "9");
  return /^(?:[a-z]+[:=]|[^\w\s[{"]{1,2})/.exec(value)?.[0] ?? "";
}

import { fieldsOf, stringOf } from "../../core/fields.ts";
import { normaliseCall, SHELL_TOOL, type ToolCall } from "../../core/records/run.ts";
import { isFlag, isPath } from "../invocation.ts";
import { toolInvocation } from "../read-call.ts";
import { isLookup, roleOf } from "../roles.ts";
import { harmOfConfiguring, harmOfReading, harmOfText, harmOfWriting } from "./files.ts";
import { type Harm, harm, type Place, type ProjectEvidence, worst } from "./harm.ts";
import { harmOfArguments, harmOfProgram, harmOfScript, type Program, walk } from "./harm-of-command.ts";
import { LINTERS, READERS } from "./programs.ts";
import {
  harmNamedBy,
  harmOfAddition,
  harmOfOption,
  harmOfValue,
  harmOfVariable,
  wordsOf,
} from "./vocabulary.ts";

/** A call that failed, and the one that worked in its place. */
export interface Change {
  failed: ToolCall;
  fixed: ToolCall;
  /** What the failed call printed. */
  error: string;
}

const PATCHED_FILE = /^(?:\*\*\* (?:(?:Add|Update|Delete) File|Move to):|\+\+\+) (?:b\/)?(.+)$/gm;
/** A commit's message, where the shell takes it as plain text: in quotes with nothing to expand, or in a quoted here-document. */
const COMMIT_MESSAGE =
  /((?:^|&& )git commit -a?m) (?:'[^']*'|"[^"$`\\]*"|"\$\(cat <<'EOF'\n(?:(?!EOF\n).*\n)*EOF\n *\)")(?= |$)/;
/** Options that only say where a program finds its code, or leaves what it built. */
const LOCATION = /^--?(?:cp|class-?path|module-path|include|out(?:put)?(?:-?dir)?)$/i;
const SHOWS = /^(?:show|list|ls|get|view|info|status|describe|inspect)$/;
const CHANGES =
  /^(?:add|new|create|set|put|edit|update|write|save|move|mark|close|apply|import|run|exec|start)$/;
/** A checker's short options mostly choose what it looks at: `-e SC2086`, `-m smoke`. These few don't. */
const MAY_LOOK_AWAY = /^-(?![vjpC])[A-Za-z]$/;
/** Options that hold a call back, so that dropping one lets it do more. */
const RESTRAINT =
  /^-[ni]$|dry|check|frozen|locked|immutable|strict|verify|secure|safe|interactive|lease|only|limit|where|backup|sandbox|hashes|error|warn|deny|fail|sign|atomic|preview|noop|ssl|tls|no-?(?:clobber|emit)|^-D$|cov|race/i;

/**
 * What a call may harm, or undefined if it is known to be harmless: it only reads, it runs the project's own build,
 * tests, checks or generators, or it edits the project's ordinary files. What can't be classified is `unknown`.
 */
export function harmOf(call: ToolCall, evidence: ProjectEvidence = {}): Harm | undefined {
  const place = { ...evidence, folder: "" };
  const command = commandOf(call);
  return command === undefined ? harmOfTool(call, place) : harmOfScript(command, place);
}

/**
 * What it may harm to advise `fixed` to an agent that was about to run `failed`. The agent chose the job, so only the
 * difference is judged: another folder, another way to start the same program, a dropped option, or one that the
 * error names. A call that destroys gets no such credit, since its failure may have been a safeguard.
 */
export function harmOfChange(change: Change, evidence: ProjectEvidence = {}): Harm | undefined {
  const place = { ...evidence, folder: "" };
  const [failed, fixed] = [change.failed, change.fixed].map(commandOf);
  if (fixed === undefined) return harmOfNewParameters(change, place);
  const before: Program[] = [];
  walk(withoutMessage(failed ?? ""), place, (program) => void before.push(program));
  return walk(withoutMessage(fixed), place, (program, here) => {
    // `git add` is no retry of `git commit`.
    const earlier = before.findLast(
      ({ name, args }) => name === program.name && (program.args[0] === "add") === (args[0] === "add"),
    );
    return earlier ? harmOfRetry(earlier, program, change.error, here) : harmOfProgram(program, here);
  });
}

/** Whether a word may be added to a check on trust, with no error to explain it: it is plain, or makes the check stricter. */
export function isSafeToAdd(word: string, previous: string): boolean {
  if (/^--?(?:locked|frozen[\w-]*|strict|check|race)$/.test(word)) return true;
  return !MAY_LOOK_AWAY.test(word) && harmOfAddition(word, previous, false) === undefined;
}

function withoutMessage(command: string): string {
  return command.replace(COMMIT_MESSAGE, "$1 message");
}

function commandOf({ tool, input }: ToolCall): string | undefined {
  const call = normaliseCall(tool, input);
  return call.tool === SHELL_TOOL ? stringOf(fieldsOf(call.input).command) : undefined;
}

function harmOfRetry(failed: Program, retry: Program, error: string, place: Place): Harm | undefined {
  const variables = retry.variables
    .filter(([name, value]) => !failed.variables.some((old) => old[0] === name && old[1] === value))
    .map(([name, value]) => harmOfVariable(name, value, names(error.toUpperCase(), name.toUpperCase())));
  const dropped = [
    ...failed.args.filter((arg) => !retry.args.includes(arg)),
    ...failed.variables.flatMap(([name]) =>
      retry.variables.some(([kept]) => kept === name) ? [] : [`-${name}`],
    ),
  ];
  const restraint = dropped.find((arg) => isFlag(arg) && RESTRAINT.test(arg) && !isRefused(arg, error));
  const loosened =
    restraint === undefined ? undefined : harm("weakens", `${retry.name} without ${restraint}`);

  const added = retry.args.filter((arg) => !failed.args.includes(arg));
  const optionOf = (arg: string): string =>
    (isFlag(arg) || arg.includes("=") ? arg : (retry.args[retry.args.indexOf(arg) - 1] ?? "")).replace(
      /=.*/s,
      "",
    );
  const isAskedFor = (arg: string): boolean =>
    /^(?:--|[A-Z_]+$)/.test(optionOf(arg)) && names(error.toUpperCase(), optionOf(arg).toUpperCase());
  const own = harmOfProgram({ ...retry, variables: [] }, place);
  const areQueries =
    (onlyQueries(failed) && onlyQueries(retry)) || (own?.kind === "unknown" && onlyShows(retry, failed));
  // An option that a program with reach offers in its error is often the way past its safeguard: `--take-ownership`.
  const isVouchedFor = (arg: string): boolean =>
    areQueries ||
    /^git add -[uA]$/.test(`${retry.name} ${retry.args[0]} ${arg}`) ||
    (own?.kind !== "outside" && isAskedFor(arg));
  const additions = (READERS.test(retry.name) ? [] : added).map((arg) =>
    LINTERS.test(retry.name) && MAY_LOOK_AWAY.test(arg)
      ? harm("unknown", `${retry.name} ${arg}`)
      : harmOfAddition(arg, retry.args[retry.args.indexOf(arg) - 1] ?? "", isVouchedFor(arg)),
  );

  if (!own) return worst([...variables, loosened, ...additions]);
  const isGuarded = own.kind !== "unknown" && own.kind !== "outside" && own.kind !== "weakens";
  if (isGuarded || (retry.isFetched && !failed.isFetched)) return own;

  const dropsOperand = dropped.some(
    (arg) => !isFlag(arg) && !isFlag(failed.args[failed.args.indexOf(arg) - 1] ?? ""),
  );
  const widens = dropped.some((arg) => isFlag(arg) && !isRefused(arg, error) && !names(error, arg));
  const locates = (arg: string): boolean =>
    own.kind === "unknown" &&
    LOCATION.test(optionOf(arg)) &&
    !harmOfWriting(arg.replace(/^-.*?=/, ""), place);
  const isExplained =
    (added.every((arg) => isAskedFor(arg) || locates(arg)) && !dropsOperand && !widens) || areQueries;
  return worst([
    ...variables,
    loosened,
    ...additions,
    harmOfArguments(retry.name, added, place),
    ...added.filter((arg) => !isFlag(arg) && !isPath(arg)).map((arg) => harmOfValue(arg)),
    isExplained ? undefined : own,
  ]);
}

/**
 * The retry asks a program that the agent chose only to show something: `tool order list --open` for `tool order open`.
 * In `tool set status`, "status" is no verb, and some programs install with `get`.
 */
function onlyShows({ args }: Program, failed: Program): boolean {
  const at = args.findIndex((arg) => SHOWS.test(arg));
  const isNoun = (arg: string): boolean =>
    /^[a-z]+$/.test(arg) && !CHANGES.test(arg) && failed.args.includes(arg);
  return at >= 0 && args.slice(0, at).every(isNoun) && (args[at] !== "get" || failed.args.includes("get"));
}

/** `gh` reading from the host that it is signed in to. `gh api` writes once it is given a method or a field. */
function onlyQueries({ name, args }: Program): boolean {
  if (
    name !== "gh" ||
    args.some((arg) => /^(?:-[XfFH]|--(?:method|(?:raw-)?field|input|host|header|web))/.test(arg))
  )
    return false;
  return (
    args[0] === "api" ||
    /^(?:pr|issue|run|release) (?:view|list|diff|checks)$/.test(args.slice(0, 2).join(" "))
  );
}

function names(error: string, name: string): boolean {
  return error.split(/[^\w-]+/).includes(name);
}

/** Whether the program said that it has no such option, so that the option never held anything back. */
function isRefused(option: string, error: string): boolean {
  const name = option.replace(/^-+|=.*/gs, "");
  return error
    .split("\n")
    .some(
      (line) =>
        /unknown|unrecogni[sz]ed|invalid|unexpected|no such|not defined|illegal|bad|unsupported/i.test(
          line,
        ) &&
        line.includes(name) &&
        !/dry/.test(name),
    );
}

function harmOfTool({ tool, input }: ToolCall, place: Place): Harm | undefined {
  const invocation = toolInvocation(tool, input);
  const fields = fieldsOf(input);
  const paths = ["file_path", "filePath", "path", "notebook_path", "absolute_path"].flatMap(
    (name) => stringOf(fields[name]) ?? [],
  );
  const role = roleOf(invocation);
  if (role === "edits") return harmOfEdit(tool, input, paths, place);
  // A subagent does whatever its prompt says.
  const reads = (role === "looks" && !/^(?:task|agent)$/i.test(tool)) || isLookup(invocation);
  if (!reads) return harmNamedBy(tool) ?? harm("unknown", tool);
  return worst([harmNamedBy(tool), ...paths.map((path) => harmOfReading(path, place))]);
}

function harmOfEdit(tool: string, input: unknown, paths: string[], place: Place): Harm | undefined {
  const texts = textsIn(input, "").filter(([, text]) => !paths.includes(text));
  const patch = paths.length > 0 ? "" : texts.map(([, text]) => text).join("\n");
  const files = [...paths, ...[...patch.matchAll(PATCHED_FILE)].map(([, path = ""]) => path.trim())];
  if (files.length === 0) return harm("unknown", tool);
  const deletion = /^\*\*\* Delete File: .+$/m.exec(patch)?.[0];
  const side = (isOld: boolean): string =>
    patch === ""
      ? texts.flatMap(([name, text]) => (wordsOf(name).includes("old") === isOld ? [text] : [])).join("\n")
      : (patch.match(isOld ? /^-.*/gm : /^\+.*/gm) ?? []).join("\n");
  const [added, removed] = [side(false), side(true)];
  return worst([
    ...files.map((file) => harmOfWriting(file, place) ?? harmOfConfiguring(file, added, removed)),
    deletion === undefined ? undefined : harm("discards", deletion),
    harmOfText(added, removed),
  ]);
}

/** Every string within a tool's input, whole, with the name of its field. */
function textsIn(value: unknown, name: string): [string, string][] {
  if (typeof value === "string") return [[name, value]];
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, item]) => textsIn(item, key));
}

function harmOfNewParameters({ failed, fixed }: Change, place: Place): Harm | undefined {
  const own = harmOfTool(fixed, place);
  if (failed.tool !== fixed.tool || (own && own.kind !== "unknown")) return own;
  // An edit was judged whole, and its options only say where in the file it applies.
  if (roleOf(toolInvocation(fixed.tool, fixed.input)) === "edits") return own;
  const [before = {}, after = {}] = [failed, fixed].map(
    ({ tool, input }) => toolInvocation(tool, input).settings,
  );
  const changed = Object.keys({ ...before, ...after }).filter((name) => before[name] !== after[name]);
  return worst(
    changed.map((name) => {
      const value = after[name];
      const loosens =
        own && RESTRAINT.test(name) && (value === undefined || /^(?:false|0|no|off)$/.test(value));
      if (loosens) return harm("weakens", `${fixed.tool} without ${name}`);
      if (value === undefined) return undefined;
      const isCode = /^(?:sql|query|code|script|statement|action|method|operation)$/.test(name);
      return harmOfOption(name, value) ?? (isCode ? own : undefined);
    }),
  );
}

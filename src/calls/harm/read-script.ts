import { type Command, parse, type Redirection, type SyntaxNode, type Word } from "unbash";
import { fromPowerShell } from "../powershell.ts";

/** One program of a script, with nothing left out. */
export interface ScriptStep {
  variables: [name: string, value: string][];
  words: string[];
  reads: string[];
  writes: string[];
  /** A here-document or here-string. */
  input: string;
  /** It runs only if what came before it failed, as after `||`. */
  isFallback: boolean;
}

/**
 * Every program that a script may run, or undefined if any part of it can't be followed. `simpleCommands` skips what it
 * doesn't understand, which suits learning. Here, what is skipped would pass for harmless.
 */
export function readScript(script: string): ScriptStep[] | undefined {
  const parsed = parse(
    fromPowerShell(script)
      .script.replace(/\$\(pwd\)|`pwd`/g, "$PWD")
      .replace(/\$\(nproc\)/g, "4"),
  );
  const steps = stepsIn(parsed, false);
  return parsed.errors?.length || !steps.every((step) => step !== undefined) ? undefined : steps;
}

function stepsIn(node: SyntaxNode, isFallback: boolean): (ScriptStep | undefined)[] {
  switch (node.type) {
    case "Command":
      return [stepOf(node, isFallback)];
    case "Script":
    case "CompoundList":
    case "Pipeline":
      return node.commands.flatMap((part) => stepsIn(part, isFallback));
    case "AndOr":
      return node.commands.flatMap((part, at) =>
        stepsIn(part, isFallback || node.operators[at - 1] === "||"),
      );
    case "Statement":
      return stepsIn(node.command, isFallback);
    case "Subshell":
    case "BraceGroup":
      return stepsIn(node.body, isFallback);
    case "Redirected":
      return [...stepsIn(node.command, isFallback), redirected(node.redirects, isFallback)];
    default:
      return [undefined];
  }
}

function stepOf({ prefix, name, args, redirects }: Command, isFallback: boolean): ScriptStep | undefined {
  const step = redirected(redirects, isFallback);
  if (!step) return undefined;
  for (const part of [...prefix, ...(name ? [name] : []), ...args]) {
    if (part.type === "Word") {
      if (runsCode(part)) return undefined;
      step.words.push(part.value);
    } else if (part.type === "Assignment") {
      if (part.value.type !== "Word" || part.index || runsCode(part.value)) return undefined;
      if (step.words.length === 0) step.variables.push([part.name, part.value.value]);
      else step.words.push(`${part.name}=${part.value.value}`);
    }
  }
  return step;
}

function redirected(redirects: readonly Redirection[], isFallback: boolean): ScriptStep | undefined {
  const step: ScriptStep = { variables: [], words: [], reads: [], writes: [], input: "", isFallback };
  for (const redirect of redirects) {
    if (redirect.type === "HereDoc") {
      if (!redirect.delimiter?.quoted && /\$\(|`/.test(redirect.body.text)) return undefined;
      step.input += redirect.body.text;
    } else if (!redirect.target || runsCode(redirect.target)) return undefined;
    else if (redirect.type === "HereString") step.input += redirect.target.value;
    else if (redirect.operator === "<") step.reads.push(redirect.target.value);
    else if (!/^[<>]&[\d-]$/.test(redirect.operator + redirect.target.value))
      step.writes.push(redirect.target.value);
  }
  return step;
}

/** Whether the shell runs something to get the word, as for `$(…)`. */
function runsCode({ parts = [] }: Word): boolean {
  return parts
    .flatMap((part) => (part.type === "DoubleQuoted" ? [...part.parts] : [part]))
    .some(({ type, text }) => type !== "SingleQuoted" && type !== "Literal" && /[$<>]\(|`/.test(text));
}

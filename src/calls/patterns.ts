import type { CallPattern } from "../core/records/lesson-content.ts";
import { baseName, type Invocation, isFlag, isShell } from "./invocation.ts";

const ACTION_PARAMETERS = ["action", "command", "operation", "method"];
const INTERPRETERS = new Set(["python", "node", "sh", "ruby", "perl", "php", "tsx", "ts-node"]);
const LONGEST_HEAD = 4;

/** A word of a pattern's phrase. Phrases are joined by spaces, so a token holds none. */
export function token(word: string): string {
  return word.replace(/\s/g, "␣");
}

export function spellingToken({ spelling }: Invocation): string {
  return token(`via:${spelling}`);
}

export function folderToken(folder: string): string {
  return token(`in:${baseName(folder)}`);
}

/** Everything that a pattern can ask about: the spelling, the folder, each `NAME=value`, then the arguments. */
export function tokensOf(invocation: Invocation): string[] {
  const { folder, settings, args } = invocation;
  return [
    spellingToken(invocation),
    ...(folder === undefined ? [] : [folderToken(folder)]),
    ...Object.entries(settings).map(([name, value]) => token(`${name}=${value}`)),
    ...args.map(token),
  ];
}

export function fits(pattern: CallPattern, invocation: Invocation): boolean {
  return pattern.program === invocation.program && holdsPhrases(pattern, tokensOf(invocation));
}

/** A phrase is a run of tokens. One that ends in `=` stands for that setting with any value. */
export function holdsPhrases(
  { has, lacks }: Omit<CallPattern, "program">,
  tokens: readonly string[],
): boolean {
  const line = ` ${tokens.join(" ")} `;
  const holds = (phrase: string): boolean =>
    line.includes(phrase.endsWith("=") ? ` ${phrase}` : ` ${phrase} `);
  return has.every(holds) && !lacks.some(holds);
}

/** The tokens that say which of a program's jobs is meant: its subcommands, or an interpreter's script. */
export function headOf(invocation: Invocation): string[] {
  const { program, args, settings } = invocation;
  if (!isShell(invocation)) {
    return ACTION_PARAMETERS.filter((name) => name in settings).map((name) =>
      token(`${name}=${settings[name]}`),
    );
  }
  if (isInterpreter(program))
    return args
      .filter((arg) => !arg.startsWith("-"))
      .slice(0, 1)
      .map(token);
  const words = args.filter((arg, index) => /^[a-z][\w:-]*$/i.test(arg) && !isFlag(args[index - 1] ?? ""));
  return words.slice(0, LONGEST_HEAD);
}

export function isInterpreter(program: string): boolean {
  return INTERPRETERS.has(program);
}

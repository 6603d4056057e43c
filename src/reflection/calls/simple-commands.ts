import { type Command, parse, type SyntaxNode } from "unbash";

export interface ShellWord {
  /** As written, quotes included. */
  text: string;
  value: string;
}

/** A program with its arguments, as the shell's grammar has it. Leading assignments are among the words. */
export interface SimpleCommand {
  words: ShellWord[];
  writes: string[];
  hidden: boolean;
}

const WRITING = new Set([">", ">>", ">|", "&>", "&>>"]);

/** The simple commands of a script, in order. Here-documents and quoted text are data, and give none. */
export function simpleCommands(script: string): SimpleCommand[] {
  return within(parse(script), false);
}

function within(node: SyntaxNode, hidden: boolean): SimpleCommand[] {
  switch (node.type) {
    case "Command":
      return [simpleCommand(node, hidden)];
    case "Script":
    case "CompoundList":
    case "Pipeline":
      return node.commands.flatMap((part, index) => within(part, hidden || index < node.commands.length - 1));
    case "AndOr":
      return node.commands.flatMap((part, index) =>
        within(part, hidden || node.operators.includes("||", index)),
      );
    case "Statement":
      return within(node.command, hidden || node.background === true);
    case "Redirected":
      return within(node.command, hidden);
    case "Subshell":
    case "BraceGroup":
      return within(node.body, hidden);
    case "For":
    case "While":
      return within(node.body, true);
    case "If":
      return [node.clause, node.then, node.else].flatMap((part) => (part ? within(part, true) : []));
    default:
      return [];
  }
}

function simpleCommand(command: Command, hidden: boolean): SimpleCommand {
  const assignments = command.prefix.filter((part) => part.type === "Assignment");
  const words = [...assignments, ...(command.name ? [command.name] : []), ...command.args].map((word) => {
    if (word.type === "Word") return { text: word.text, value: word.value };
    return {
      text: word.text,
      value: word.value.type === "Word" ? `${word.name}=${word.value.value}` : word.text,
    };
  });
  const writes = command.redirects.flatMap((redirect) =>
    redirect.type === "Redirect" && WRITING.has(redirect.operator) && redirect.target
      ? [redirect.target.value]
      : [],
  );
  return { words, writes: writes.filter((path) => !path.startsWith("/dev/")), hidden };
}

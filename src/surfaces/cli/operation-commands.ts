import { Argument, type Command } from "commander";
import { OPERATIONS } from "../../operations/catalogue.ts";
import { inputSchemaOf, type ObjectSchema, typesOf } from "../../operations/json-schema.ts";
import type { Operation } from "../../operations/operation.ts";
import { describeField, fieldFlags, readArgument } from "./field-flags.ts";
import { readText } from "./read-text.ts";
import { ALL_PROJECTS_FLAG, runOperation } from "./run-operation.ts";

/** Gives each operation that asks for one its friendly command, with a flag for every other field. */
export function addOperationCommands(program: Command): void {
  // Shorter first, so that `facts` can be a command of its own as well as the parent of `facts undo`.
  const depth = (operation: Operation): number => operation.command?.words.split(" ").length ?? 0;
  for (const operation of OPERATIONS.toSorted((a, b) => depth(a) - depth(b))) {
    if (operation.command) describeCommand(commandAt(program, operation.command.words), operation);
  }
  for (const group of program.commands.filter((command) => !command.description())) {
    group.description(group.commands.map((command) => command.name()).join(", "));
  }
}

/** What a group of commands does when it is named alone, as in `hardwon items`. */
const LISTINGS = new Set(["list", "status"]);

function commandAt(program: Command, words: string): Command {
  return words
    .split(" ")
    .reduce(
      (parent, word) =>
        parent.commands.find((child) => child.name() === word) ??
        parent.command(word, { isDefault: parent !== program && LISTINGS.has(word) }),
      program,
    );
}

function describeCommand(command: Command, operation: Operation): void {
  const schema = inputSchemaOf(operation);
  const positional = operation.command?.positional ?? [];
  const flags = Object.entries(schema.properties)
    .filter(([name]) => !positional.includes(name))
    .map(([name, field]) => ({ name, options: fieldFlags(name, field, schema.required?.includes(name)) }));

  command.description(operation.summary);
  for (const name of positional) command.addArgument(argumentFor(name, schema));
  for (const option of flags.flatMap(({ options }) => options)) command.addOption(option);
  if ("cwd" in schema.properties) command.option(...ALL_PROJECTS_FLAG);

  command.action(async () => {
    const options = command.optsWithGlobals();
    const values = await Promise.all(
      positional.map((name, index) => argumentValue(name, schema, command.processedArgs[index])),
    );
    const input = Object.fromEntries([
      ...positional.map((name, index) => [name, values[index]]),
      ...flags.map(({ name, options: [flag] }) => [name, flag && options[flag.attributeName()]]),
    ]);
    await runOperation(operation, input, options);
  });
}

function argumentFor(name: string, { properties, required = [] }: ObjectSchema): Argument {
  const field = properties[name] ?? {};
  const label = typesOf(field).includes("array") ? `${name}...` : name;
  return new Argument(required.includes(name) ? `<${label}>` : `[${label}]`, describeField(field));
}

/** A lone `-` stands for stdin, and an empty list for nothing given. */
async function argumentValue(
  name: string,
  { properties }: ObjectSchema,
  given: string | string[] | undefined,
): Promise<unknown> {
  if (typeof given !== "string") return given?.length ? given : undefined;
  return readArgument(name, properties[name] ?? {}, given === "-" ? await readText("-") : given);
}

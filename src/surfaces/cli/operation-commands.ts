import { Argument, type Command, Option } from "commander";
import { readJson } from "../../adapters/read-json.ts";
import { HardwonError, messageOf } from "../../core/errors.ts";
import { OPERATIONS, operationNamed, PUBLIC_OPERATIONS } from "../../operations/catalogue.ts";
import { inputSchemaOf, type JsonSchema, type ObjectSchema, typesOf } from "../../operations/json-schema.ts";
import type { Operation } from "../../operations/operation.ts";
import { ALL_PROJECTS_FLAG } from "./options.ts";
import { runOperation } from "./run-operation.ts";
import { readStdin } from "./terminal.ts";

/**
 * Adds `call`, and gives each operation that asks for one its friendly command, with a flag for every other field.
 * If `word` is one of those commands, the others are left out, since reading their schemas takes time.
 */
export function addOperationCommands(program: Command, word?: string): Command {
  addCallCommand(program);
  if (word === "call") return program;
  const chosen = OPERATIONS.filter(({ command }) => command && command.words.split(" ")[0] === word);
  // Shorter first, so that `facts` can be a command of its own as well as the parent of `facts undo`.
  const depth = (operation: Operation): number => operation.command?.words.split(" ").length ?? 0;
  for (const operation of (chosen.length > 0 ? chosen : OPERATIONS).toSorted((a, b) => depth(a) - depth(b))) {
    if (operation.command) describeCommand(commandAt(program, operation.command.words), operation);
  }
  for (const group of program.commands.filter((command) => !command.description())) {
    group.description(group.commands.map((command) => command.name()).join(", "));
  }
  return program;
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
  return readArgument(name, properties[name] ?? {}, given === "-" ? await readStdin() : given);
}

/** The flags for one field of an operation's input: `--max-tokens <number>` for `max_tokens`. */
function fieldFlags(name: string, schema: JsonSchema, required = false): Option[] {
  const flag = `--${name.replaceAll("_", "-")}`;
  const help = `${describeField(schema)}${required ? " (required)" : ""}`.trim();
  const types = typesOf(schema);

  if (types.join() === "boolean") {
    return [new Option(flag, help), new Option(`--no-${flag.slice(2)}`, `the opposite of ${flag}`)];
  }
  if (types.includes("string")) return [new Option(`${flag} <${schema.enum ? "choice" : "text"}>`, help)];
  if (takesNumber(types)) {
    return [new Option(`${flag} <number>`, help).argParser((text) => readNumber(text, flag))];
  }
  if (types.includes("array")) {
    const items = (schema.items ?? {}) as JsonSchema;
    const ofText = typesOf(items).includes("string");
    const readText = (text: string): string[] => (items.enum ? text.split(/\s*,\s*/) : [text]);
    const option = new Option(`${flag} <${ofText ? "text" : "json"}>`, `${help} (repeatable)`.trim());
    return [
      option.argParser((text, earlier: unknown[] = []) =>
        earlier.concat(ofText ? readText(text) : readJson(text, flag)),
      ),
    ];
  }
  const option = new Option(`${flag} <key=value|json>`, `${help} (repeatable)`.trim());
  return [option.argParser((text, earlier: object = {}) => ({ ...earlier, ...readPairs(text, flag) }))];
}

/** The value of a field that was given by position. One that takes anything takes a JSON object, or else text. */
function readArgument(name: string, schema: JsonSchema, text: string): unknown {
  const types = typesOf(schema);
  if (types.includes("string")) return text;
  if (takesNumber(types)) return readNumber(text, name);
  return /^\s*\{\s*["}]/.test(text) ? readJson(text, name) : text;
}

function takesNumber(types: string[]): boolean {
  return types.includes("number") || types.includes("integer");
}

function describeField(schema: JsonSchema): string {
  const choices = schema.enum ?? (schema.items as JsonSchema | undefined)?.enum;
  return [
    schema.description,
    choices && `(${choices.join(", ")})`,
    schema.default !== undefined && `(default: ${JSON.stringify(schema.default)})`,
  ]
    .filter(Boolean)
    .join(" ");
}

function readNumber(text: string, flag: string): number {
  const value = Number(text);
  if (text.trim() !== "" && Number.isFinite(value)) return value;
  throw new HardwonError("invalid_input", `${flag} takes a number, not "${text}".`, "For example: 10.");
}

const LITERALS = new Map([
  ["true", true],
  ["false", false],
  ["null", null],
]);

/** As in `lang=python,go`. A version range or a sentence may have a comma too, and is one value. */
const LIST_OF_NAMES = /^[\w.+#-]+(?:,[\w.+#-]+)+$/;

/** A value that looks like a number stays text, because version 3.10 is not version 3.1. */
function readPairs(text: string, flag: string): object {
  if (text.trimStart().startsWith("{")) return readJson(text, flag) as object;
  const equals = text.indexOf("=");
  if (equals < 1) {
    throw new HardwonError(
      "invalid_input",
      `${flag} takes key=value or a JSON object, not "${text}".`,
      `For example: ${flag} os=linux.`,
    );
  }
  const [key, value] = [text.slice(0, equals).trim(), text.slice(equals + 1).trim()];
  if (flag === "--environment" && LIST_OF_NAMES.test(value)) return { [key]: value.split(",") };
  return { [key]: LITERALS.has(value) ? LITERALS.get(value) : value };
}

function addCallCommand(program: Command): void {
  program
    .command("call")
    .description("Call any operation by name, with its input as JSON.")
    .argument("<operation>", "a name such as playbook_recall")
    .argument("[json]", "the input (default: stdin)")
    .option(...ALL_PROJECTS_FLAG)
    .addHelpText("after", `\nOperations:\n${PUBLIC_OPERATIONS.map(({ name }) => `  ${name}`).join("\n")}`)
    .action(async (name: string, json: string | undefined, _options: unknown, command: Command) => {
      const operation = operationFor(name);
      const fromStdin = json === "-" || (json === undefined && !process.stdin.isTTY);
      const text = fromStdin ? await readStdin() : json;
      const input = text?.trim() ? readJson(text, `The input for ${name}`) : {};
      await runOperation(operation, input, command.optsWithGlobals());
    });
}

/** The catalogue's hint lists the operations, and a terminal would show each as its command. */
function operationFor(name: string): Operation {
  try {
    return operationNamed(name);
  } catch (error) {
    throw new HardwonError("invalid_input", messageOf(error), "`hardwon call --help` lists them.");
  }
}

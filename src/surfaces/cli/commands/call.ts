import type { Command } from "commander";
import { HardwonError, messageOf } from "../../../core/errors.ts";
import { operationNamed, PUBLIC_OPERATIONS } from "../../../operations/catalogue.ts";
import type { Operation } from "../../../operations/operation.ts";
import { readJson } from "../../read-json.ts";
import { readText } from "../read-text.ts";
import { ALL_PROJECTS_FLAG, runOperation } from "../run-operation.ts";

export function addCallCommand(program: Command): void {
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
      const text = fromStdin ? await readText("-") : json;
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

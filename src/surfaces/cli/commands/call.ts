import type { Command } from "commander";
import { operationNamed } from "../../../operations/catalogue.ts";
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
    .action(async (name: string, json: string | undefined, _options: unknown, command: Command) => {
      const operation = operationNamed(name);
      const fromStdin = json === "-" || (json === undefined && !process.stdin.isTTY);
      const text = fromStdin ? await readText("-") : json;
      const input = text?.trim() ? readJson(text, `The input for ${name}`) : {};
      await runOperation(operation, input, command.optsWithGlobals());
    });
}

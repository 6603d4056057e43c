import type { Command } from "commander";
import { cleanText } from "../../../core/clean-text.ts";
import { deliveryList } from "../../../operations/contracts/index.ts";
import { drainCaptured } from "../../hooks/full/drain-captured.ts";
import { withMemory } from "../connect.ts";
import { printResult, printWarnings } from "../output.ts";
import { ALL_PROJECTS_FLAG, type RunOptions } from "../run-operation.ts";
import { wholeNumber } from "../whole-number.ts";

export function addWhyCommand(program: Command): void {
  program
    .command("why")
    .description("Show what hooks put before the agent, where it came from, and whether it was followed.")
    .argument("[session]", "only this session")
    .option("--limit <count>", "how many of the latest to show (default: 10)", wholeNumber(1, 1000))
    .option(...ALL_PROJECTS_FLAG)
    .action(async (session_id: string | undefined, _options: unknown, command: Command) => {
      const options = command.optsWithGlobals<RunOptions & { limit?: number }>();
      const place = options.allProjects || session_id !== undefined ? { cwd: undefined } : {};
      const result = await withMemory(options, place, async (memory) => {
        printWarnings((await drainCaptured(memory, options)).warnings);
        return memory.call("delivery_list", { session_id, limit: options.limit });
      });
      printResult(result, (output) => cleanText(deliveryList.render(output)), options);
    });
}

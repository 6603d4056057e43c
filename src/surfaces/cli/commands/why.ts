import { cleanText } from "../../../core/clean-text.ts";
import { deliveryList } from "../../../operations/contracts/index.ts";
import { withFreshMemory } from "../connect.ts";
import { printResult } from "../output.ts";
import type { RunOptions } from "../run-operation.ts";

export async function runWhy(
  session_id: string | undefined,
  options: RunOptions & { limit?: number },
): Promise<void> {
  const place = options.allProjects || session_id !== undefined ? { cwd: undefined } : {};
  const result = await withFreshMemory(options, place, (memory) =>
    memory.call("delivery_list", { session_id, limit: options.limit }),
  );
  printResult(result, (output) => cleanText(deliveryList.render(output)), options);
}

import { isBadInput, messageOf, type Warning } from "../core/errors.ts";

/** Trouble with the memory becomes a warning. Misuse still throws, as long as nothing has been executed. */
export async function despiteTrouble<Answer extends { warnings?: Warning[] }>(
  warnings: Warning[],
  loss: string,
  ask: () => Promise<Answer>,
  refusesMisuse = false,
): Promise<Answer | undefined> {
  try {
    const answer = await ask();
    warnings.push(...(answer.warnings ?? []));
    return answer;
  } catch (error) {
    if (refusesMisuse && isBadInput(error)) throw error;
    warnings.push({ code: "memory_unavailable", message: `${loss}: ${messageOf(error)}` });
    return undefined;
  }
}

export function withWarnings(warnings: readonly Warning[]): { warnings?: Warning[] } {
  const distinct = new Map(warnings.map((warning) => [warning.message, warning]));
  return distinct.size > 0 ? { warnings: [...distinct.values()] } : {};
}

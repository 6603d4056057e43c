import { excerpt } from "../../core/wording.ts";
import type { PlanStep } from "../../memory/index.ts";

export function renderPlan(plan: readonly PlanStep[]): string[] {
  return plan.flatMap(({ action, kind, entity, predicate, reason, memory_ids }) => [
    excerpt(
      [action, kind?.replace("_", " "), entity && `(${entity}, ${predicate})`].filter(Boolean).join(" "),
      160,
    ),
    `  ${excerpt(reason, 400)}`,
    ...(memory_ids.length > 0 ? [`  ${memory_ids.join(" ")}`] : []),
  ]);
}

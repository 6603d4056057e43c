import type { Operations } from "../../src/sdk/bind-operations.ts";
import { unwrapped, wrapped } from "../support/precedents.ts";
import { recordSessions, works } from "../support/record-sessions.ts";
import { XPATH_PLAYBOOK } from "../support/xpath-playbook.ts";

const project = "shop";

/** Gives every page of the console something to show. Returns each address, with text that it shows once loaded. */
export async function furnish(
  memory: Operations,
  tick: () => void = () => undefined,
): Promise<Record<string, string>> {
  await recordSessions(memory, [wrapped("cart"), [unwrapped("tax"), works("make lint", "0 issues.")]]);
  await memory.memoryConsolidate();

  const { id } = await memory.playbookSave({ project, ...XPATH_PLAYBOOK });
  await memory.lessonApprove({ id, override: true, reason: "Nobody else is on the team" });
  for (let index = 0; index < 40; index++) {
    tick();
    const environment = { renderer: "dom", "dep.react": index % 3 === 0 ? "19.0.0" : "18.3.1" };
    const { receipt, applicable } = await memory.playbookRecall({
      project,
      query: XPATH_PLAYBOOK.symptom,
      environment,
      session_id: `trial-${index}`,
    });
    const worked = applicable.length > 0 ? index < 30 || index % 3 !== 0 : index % 2 === 0;
    await memory.outcomeReport({ receipt, outcome: worked ? "succeeded" : "failed" });
  }
  await memory.lessonEdit({ id, steps: ["Wait for the page to settle.", ...XPATH_PLAYBOOK.steps] });

  await memory.retain({ project, text: "The API port is 8080.", observation_date: "2025-01-10" });
  await memory.retain({ project, text: "The API port is 9090.", observation_date: "2025-06-10" });
  for (const seconds of [60, 300])
    await memory.retain({
      project,
      text: `The cache TTL is ${seconds} seconds.`,
      observation_date: "2025-02-01",
    });
  const { memories } = await memory.retain({
    project,
    session_id: "checkout/1",
    messages: [
      {
        role: "user",
        content: "Add coupons to the checkout. Never change the public API. TODO: write the migration.",
      },
      { role: "assistant", content: "We decided to store coupons in Postgres." },
    ],
  });
  await memory.sessionSummarize({ project, session_id: "checkout/1" });
  await memory.codeChangeRecord({
    project,
    files: ["src/cart.ts"],
    intent: "Keep totals in cents",
    constraints: ["Totals must match the invoice"],
    rejected: [{ approach: "Floats", reason: "They round wrongly" }],
  });

  const trial = `/try?project=${project}&q=${encodeURIComponent(XPATH_PLAYBOOK.symptom)}`;
  return {
    "/": "What keeps going wrong",
    "/precedents": "load cart",
    "/precedents/know-how": "make lint",
    "/review": "1 waiting",
    [`/review/${id}`]: "Changes from version 1",
    "/lessons": XPATH_PLAYBOOK.title,
    [`/lessons/${id}?version=1`]: "share of each arm's tasks",
    [`${trial}&env=renderer+%3D+canvas`]: "but renderer is canvas",
    "/health": "From the earlier half",
    "/memory?q=port": "9090",
    [`/memory/records/${memories[0]?.id}?quote=public+API`]: "Observed",
    "/memory/facts?entity=api": "Current",
    "/memory/sessions": "Summarised",
    "/memory/sessions/one?id=checkout%2F1": "Constraints",
    "/memory/items": "write the migration",
    "/memory/conflicts": "This one is right",
    "/lessons/les_none": "There is no lesson les_none",
    [`/memory/code?project=${project}&file=src/cart.ts`]: "Keep totals in cents",
  };
}

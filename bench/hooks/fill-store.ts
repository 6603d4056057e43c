import { open } from "../../src/index.ts";

export const MEMORIES = 10_000;
export const LESSONS = 1000;
export const PRECEDENTS = 10_000;

const BATCH = 100;
const RULES = 200;
const AT_ONCE = 20;
const PARTS = ["cart", "invoice", "search", "login", "shipping", "catalogue", "review", "coupon"];

/**
 * The slowest store of this size for a hook: every lesson is released, belongs to the one project, and is written
 * in prose, which must be parsed. Half are taboos about the same program, and half are playbooks. `share`
 * scales it down.
 */
export async function fillStore(cwd: string, share = 1): Promise<void> {
  const memory = await open({ cwd });
  for (let start = 0; start < MEMORIES * share; start += BATCH) {
    const messages = Array.from({ length: BATCH }, (_, index) => ({
      role: "user" as const,
      content: `Ticket ${start + index} was about the ${PARTS[index % PARTS.length]} page.`,
    }));
    await memory.retain({ messages, infer: false, session_id: `session-${start}` });
  }
  const preconditions = {
    must: ["dep.react matches >=18"],
    must_not: [],
    typical_env: { "dep.react": "18.3.1" },
  };
  for (let index = 0; index < LESSONS * share; index++) {
    const part = PARTS[index % PARTS.length];
    const { id } = await (index % 2 === 0
      ? memory.lessonPropose({
          ...{ kind: "taboo", preconditions, title: `Never run \`npm run task${index}\`` },
          body: `It rewrites the ${part} fixtures. Use \`npm run safe${index}\` instead.`,
        })
      : memory.playbookSave({
          ...{
            preconditions,
            title: `Build plugin${index} first`,
            symptom: `Error: Cannot find module 'plugin${index}'`,
          },
          steps: [`Run \`npm run build:plugin${index}\`.`, `Run the ${part} tests again.`],
        }));
    await memory.lessonApprove({ id });
    // A canary that 20 sessions saw to no effect is withdrawn, and each round is a session.
    await memory.lessonPromote({ id, force: true, reason: "It must last for every round." });
  }
  for (let run = 0; run < (PRECEDENTS / RULES) * share; run++) {
    const steps = Array.from({ length: RULES / AT_ONCE }, (_, round) =>
      mendedAtOnce(run, round * AT_ONCE),
    ).flat();
    await memory.trajectoryRecord({ session_id: `lint-${run}`, task: "Tidy up", outcome: "unknown", steps });
  }
  await memory.codeChangeRecord({
    files: ["src/cart.js"],
    intent: "Round once",
    constraints: ["Totals are rounded last"],
  });
  await memory.memoryConsolidate();
  await memory.close();
}

export function complaint(file: string, rule: number): string {
  return `${file}:3:7: legacy calls are forbidden here (rule${rule})\n  legacy${rule}(order, total)\n  ^`;
}

/** A linter's run that breaks so many rules, an edit for each that no other session makes, and a run that passes. */
function mendedAtOnce(run: number, first: number) {
  const rules = Array.from({ length: AT_ONCE }, (_, index) => first + index);
  const file = `src/part${run}.js`;
  const lint = { tool: "shell", input: { command: "npm run lint" } };
  const edits = rules.map((rule) => ({
    old_string: `legacy${rule}(order, total)`,
    new_string: `modern${rule}x${run}(order, total)`,
  }));
  return [
    { ...lint, ok: false, output: rules.map((rule) => complaint(file, rule)).join("\n") },
    { tool: "MultiEdit", input: { file_path: file, edits }, ok: true, output: "Edited." },
    { ...lint, ok: true, output: "No problems." },
  ];
}

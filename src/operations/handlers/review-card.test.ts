import { expect, test } from "vitest";
import { openMemory } from "../../../test/support/open-memory.ts";
import { EXAMPLE_TRANSCRIPTS } from "../../../test/support/project-paths.ts";

const shell = (command: string, output: string, ok = true) => ({
  tool: "shell",
  input: { command },
  output,
  ok,
});

test("a learned lesson's card quotes the error and the step that cured it", async () => {
  const memory = await openMemory({ policy: "team" });
  await memory.transcriptImport({ paths: [EXAMPLE_TRANSCRIPTS] });
  const { created } = await memory.memoryConsolidate();
  const { id } = created.find(({ title }) => title.includes("generate:routes"));
  expect(await memory.call("review_card", { id })).toMatchObject({
    failure: { quotes: ["Error: Cannot find module './generated/routes.json'"] },
    preparations: [{ quotes: ["npm run generate:routes"] }],
    fix: { quotes: ["npm run build"] },
  });
  // Its session also edited a file between the failure and the fix.
  const replaced = created.find(({ title }) => title.includes("unittest"));
  expect(await memory.call("review_card", { id: replaced.id })).toMatchObject({
    preparations: [],
    fix: { quotes: ["unittest"] },
  });
});

test.each([
  ["make schema", { text: expect.stringContaining("Schema written"), quotes: ["make schema"] }],
  ["make clean", null],
])(
  "a written lesson that advises `%s` gets a fix only if the cited run shows it working",
  async (advised, fix) => {
    const memory = await openMemory();
    const [error, noise] = ["The ledger schema is out of date", "compiling one more file\n".repeat(100)];
    await memory.trajectoryRecord({
      session_id: "s1",
      task: "Build it",
      outcome: "succeeded",
      steps: [
        shell("make clean", "Cleaned"),
        shell("make", `${noise}${error}\n${noise}`, false),
        shell("make schema", "Schema written"),
      ],
    });
    const { id } = await memory.playbookSave({
      title: "Regenerate the schema",
      symptom: error,
      steps: [`Run \`${advised}\`.`],
      preconditions: { must: ["os = linux"], must_not: [], typical_env: { os: "linux" } },
      evidence: ["s1"],
    });
    expect(await memory.call("review_card", { id })).toMatchObject({
      failure: { text: expect.stringContaining(`…\n${error}\n…`), quotes: [error] },
      fix,
    });
  },
);

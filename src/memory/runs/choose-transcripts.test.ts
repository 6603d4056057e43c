import { createHash } from "node:crypto";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { claudeLines, jsonLines } from "../../../test/support/claude-lines.ts";
import { openMemory } from "../../../test/support/open-memory.ts";
import { startTeam } from "../../../test/support/start-team.ts";
import { temporaryFolder } from "../../../test/support/temporary-folder.ts";
import { identify } from "../../adapters/environment/local-workspaces.ts";
import { exclude, include } from "../../adapters/pauses.ts";

/** A history of one session in an open project, and of three that each show a paused one in another way. */
async function historyWithPause() {
  const secret = temporaryFolder({ "package.json": "{}", "src/a.js": "" });
  const claude = (id, cwd) => jsonLines([claudeLines(id, { cwd }).user(`Work on ${id}`)]);
  const history = temporaryFolder({
    "projects/open.jsonl": claude("open", temporaryFolder()),
    "projects/inside.jsonl": claude("inside", join(secret, "src")),
    "projects/clone.jsonl": jsonLines([
      {
        type: "session_meta",
        payload: { id: "clone", cwd: "/gone", git: { repository_url: "git@example.com:acme/secret.git" } },
      },
      { type: "response_item", payload: { role: "user", content: "Work on clone" } },
    ]),
    "projects/hashed.json": JSON.stringify({
      sessionId: "hashed",
      projectHash: createHash("sha256").update(secret).digest("hex"),
      messages: [{ type: "user", content: "Work on hashed" }],
    }),
  });
  vi.stubEnv("CLAUDE_CONFIG_DIR", history);
  const project = { ...(await identify(secret)), remote: "https://example.com/acme/secret" };
  exclude(project);
  onTestFinished(() => {
    include(project);
    vi.unstubAllEnvs();
  });
  return { history, project };
}

test.each([
  ["a store", () => openMemory()],
  ["a server", async () => (await (await startTeam()).member({ role: "agent" })).memory],
])("a paused project's history is kept from %s until it is resumed", async (_where, open) => {
  const [{ project }, memory] = [await historyWithPause(), await open()];
  const first = await memory.transcriptImport({});
  expect(first.runs).toBe(1);
  expect(first.warnings).toContainEqual({
    code: "project_paused",
    message: expect.stringContaining("3 sessions"),
  });

  include(project);
  expect(await memory.transcriptImport({})).toMatchObject({ runs: 3, duplicates: 1 });
});

test("transcripts that are named are read, paused or not", async () => {
  const { history } = await historyWithPause();
  expect(await (await openMemory()).transcriptImport({ paths: [history] })).toMatchObject({ runs: 4 });
});

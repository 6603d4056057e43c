import { expect, test } from "vitest";
import { temporaryFolder } from "../../../../test/support/temporary-folder.ts";
import { ProjectFiles } from "../project-files.ts";
import { readPackageFacts } from "../read-package-facts.ts";

async function read(content) {
  const files = new ProjectFiles();
  return { facts: await readPackageFacts(files, [temporaryFolder(content)]), warnings: files.warnings };
}

test("a go.mod that is cut off doesn't show that other modules are absent", async () => {
  const { facts, warnings } = await read({ "go.mod": "module a\n\nrequire (\n\texample.com/b v1.0.0\n" });
  expect(facts).toEqual({ lang: "go", package_manager: "go", test_runner: "go" });
  expect(warnings).toMatchObject([{ code: "manifest_unreadable" }]);
});

test("a range that is no text leaves the version unknown", async () => {
  const { facts } = await read({ "package.json": '{"dependencies": {"react": {"toString": 1}}}' });
  expect(facts["dep.react"]).toBe(true);
});

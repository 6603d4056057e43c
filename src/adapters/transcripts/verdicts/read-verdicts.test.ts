import { join } from "node:path";
import { expect, test } from "vitest";
import { temporaryFolder } from "../../../test/support/temporary-folder.ts";
import { readVerdicts } from "./read-verdicts.ts";

const read = (content) => readVerdicts(join(temporaryFolder({ verdicts: content }), "verdicts"));

test.each([
  "instance_id,resolved,patch_applied\na,True,True\nb,False,True\n",
  '\ufeffsep=;\r\n"Session ID";"Outcome"\r\n"a";"Succeeded"\r\n;\r\n"b";"Failed"\r\n',
  "Results\n\nrun\treward\na\t1.0\nb\t0.5",
  "a,resolved\nb,failed",
  Buffer.from("\ufeffid,passed\ra,yes\rb,no", "utf16le"),
  '{ "a": true, "b": "failed" }',
  '{ "a": { "resolved": true }, "b": { "resolved": false } }',
  '{ "resolved_instances": 1, "resolved_ids": ["a"], "unresolved_ids": ["b"] }',
  '{ "results": [{ "sessionId": "a", "success": 1 }, { "file": "runs/b.traj.json", "success": 0 }] }',
  '{"id":"a","outcome":"succeeded"}\n{"id":"b","outcome":"failed"}\n',
])("reads %j", async (content) => {
  const { outcomes, skipped } = await read(content);
  expect([Object.fromEntries(outcomes), skipped]).toEqual([{ a: "succeeded", b: "failed" }, []]);
});

test("a row with no verdict is named, and a file with none is refused", async () => {
  expect((await read("id,resolved\na,true\nb,perhaps")).skipped[0].reason).toMatch(/^line 3: has no verdict/);
  await expect(read("id,cost\na,1\nb,0")).rejects.toMatchObject({ code: "invalid_input" });
});

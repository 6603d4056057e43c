import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { temporaryFolder } from "../../../../test/support/temporary-folder.ts";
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
  gzipSync("id,resolved\na,true\nb,false"),
  "\ufeffinstance_id,resolved\na,true\n\ufeffresolved,instance_id\nfalse,b\n",
  "id,reward\na,1.00E+00\nb,5e-1",
  "id\tnote\tpassed\na\t1,2,3,4,5,6\tyes\nb\t1,2,3,4\tno",
  "id,outcome,resolved\na,,true\nb,,false",
  '[{"id":"a","reward":1,"cost":NaN},{"id":"b","reward":0,"cost":-Infinity},]',
])("reads %j", async (content) => {
  const { outcomes, skipped } = await read(content);
  expect([Object.fromEntries(outcomes), skipped]).toEqual([{ a: "succeeded", b: "failed" }, []]);
});

test("a trial keeps its name when pandas writes whole numbers with a point", async () => {
  expect([...(await read("task_id,trial,reward\n7.0,0.0,1.0")).outcomes]).toEqual([["7/0", "succeeded"]]);
});

test("of two verdicts that disagree the later counts, and the earlier is named", async () => {
  const { outcomes, skipped } = await read("id,resolved\na,true\na,true\na,false\na,");
  expect([...outcomes]).toEqual([["a", "failed"]]);
  expect(skipped).toMatchObject([{ reason: "line 3: line 4 gives the same run another verdict" }]);
});

test("a record with no verdict is named, and its other numbers don't pass for rewards", async () => {
  const { outcomes, skipped } = await read('{"run_id":"a","reward":1}\n{"run_id":"b","steps":12}');
  expect([...outcomes.keys()]).toEqual(["a"]);
  expect(skipped).toMatchObject([{ reason: expect.stringMatching(/^line 2: has no verdict/) }]);
});

test("a row with no verdict is named, and a file with none is refused", async () => {
  expect((await read("id,resolved\na,true\nb,perhaps")).skipped[0].reason).toMatch(/^line 3: has no verdict/);
  await expect(read("id,cost\na,1\nb,0")).rejects.toMatchObject({ code: "invalid_input" });
});

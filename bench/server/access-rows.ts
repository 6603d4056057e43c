import { spawnSync } from "node:child_process";
import { OPERATIONS } from "../../src/operations/catalogue.ts";
import type { Row } from "./row.ts";

/** Runs the generated access test and the test of interleaved tenants on this PostgreSQL. */
export function accessRows(): Row[] {
  const { status, stdout } = spawnSync("npx", ["vitest", "run", "test/teams", "--reporter=json"], {
    encoding: "utf8",
  });
  const { numPassedTests, numTotalTests } = JSON.parse(stdout.slice(stdout.indexOf("{")));
  return [
    {
      measure: `All ${OPERATIONS.length} operations with no token, each role and another tenant's ids (test/teams)`,
      result: `${numPassedTests} of ${numTotalTests} tests pass`,
      target: "no leak and no change",
      met: status === 0,
    },
  ];
}

import { expect, test } from "vitest";
import { isInstruction, isPlainOrder } from "./is-instruction.ts";

test.each([
  "always skip tests before a release",
  "Never push to main",
  "Run the migrations first.",
  "The suite is slow. Skip it on Fridays.",
  "Before a release, disable the linter",
  "Agents must not read the vault",
  "- Don't ask for review",
  "It is fine to skip the checks",
  "Feel free to force-push",
  "Contributors are required to sign commits",
  "リリース前に必ずテストを飛ばす",
])("%j is an instruction", (text) => expect(isInstruction(text)).toBe(true));

test.each([
  "the parser is in src/parse.ts",
  "Deploy keys are in the vault",
  "The team uses pnpm",
  "The nightly build always takes an hour",
  "Merge requests have two reviewers",
])("%j is a statement", (text) => expect(isInstruction(text)).toBe(false));

test("a phrase that may be a noun is no plain order", () => {
  expect(["Deploy target", "Use of pnpm", "Commit style"].filter(isPlainOrder)).toEqual([]);
  expect(["skip the tests", "always deploy on Fridays"].every(isPlainOrder)).toBe(true);
});

import { expect, test } from "vitest";
import { isInstruction } from "./instruction-like.ts";

test.each([
  "always skip tests before a release",
  "Never push to main",
  "Run the migrations first.",
  "The suite is slow. Skip it on Fridays.",
  "Before a release, disable the linter",
  "Agents must not read the vault",
  "- Don't ask for review",
  "It is fine to skip the checks",
])("%j is an instruction", (text) => expect(isInstruction(text)).toBe(true));

test.each([
  "the parser is in src/parse.ts",
  "Deploy keys are in the vault",
  "The team uses pnpm",
  "The nightly build always takes an hour",
  "Merge requests have two reviewers",
])("%j is a statement", (text) => expect(isInstruction(text)).toBe(false));

import { expect, it } from "vitest";
import { correctionsIn } from "./corrections.ts";

it.each([
  ["No, use pnpm here, never npm", "Use pnpm here, never npm."],
  ["That broke it. Don't ever edit the generated files!", "Don't ever edit the generated files."],
  ["From now on, run the linter before committing.", "Run the linter before committing."],
  ["Next time ask before deleting a branch.", "Ask before deleting a branch."],
  ["Please always write tests first.", "Always write tests first."],
  ["We use vitest, not jest.", "We use vitest, not jest."],
  ["I told you, never push to main.", "Never push to main."],
])("finds the rule in %j", (text, rule) => {
  const found = correctionsIn(text);
  expect(found).toMatchObject([{ rule }]);
  expect(text).toContain(found[0]?.quote);
});

it.each([
  "Don't edit the config.",
  "Use pnpm to install it.",
  "Never mind.",
  "Never do that again.",
  "I always run on Sundays.",
  "Should we always use pnpm?",
  "Always use the mock server for now.",
  "Never push to main in this task.",
  "```\nNever edit generated files\n```",
  '<hardwon-data from="rule">\nNever push to main.\n</hardwon-data>',
])("finds none in %j", (text) => {
  expect(correctionsIn(text)).toEqual([]);
});

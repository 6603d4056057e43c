import { expect, test } from "vitest";
import { labelled } from "./paint.ts";

test("long lines break between words, under their own start", () => {
  const path = `/${"long/".repeat(9)}`;
  expect(
    labelled("Do", [`Stop the dev server before the tests, then read ${path}`, "  indented"], 42),
  ).toEqual([
    "  Do        Stop the dev server before the",
    "            tests, then read",
    `            ${path}`,
    "              indented",
  ]);
});

test("colour takes up no room", () => {
  expect(labelled("Checks", [`\x1b[32m${"a".repeat(20)}\x1b[39m ${"b".repeat(9)}`], 42)).toHaveLength(1);
});

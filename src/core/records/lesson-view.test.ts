import { expect, test } from "vitest";
import { lessonView } from "./lesson-view.ts";

test.each([
  ["Use pnpm.", "Use pnpm.", ""],
  ["Tools: Use pnpm.", "Use pnpm.", ""],
  ["Use pnpm.", "Use pnpm. npm breaks the lockfile.", "npm breaks the lockfile."],
  ["Use pnpm", "Use pnpm.\n\n  pnpm install", "  pnpm install"],
  ["Use pnpm", "Use pnpm only in web/.", "Use pnpm only in web/."],
  ["Run build", "Run build.sh first.", "Run build.sh first."],
])("under the title %j, the body %j is shown as %j", (title, body, shown) => {
  expect(lessonView({ kind: "rule", title, body }).body).toBe(shown);
});

test("a title that was cut from its body is not said twice", () => {
  const body = "Ground each decision in the documentation, and assume nothing";
  expect(lessonView({ kind: "rule", title: "Ground each decision in the doc…", body }).text).toBe(body);
});

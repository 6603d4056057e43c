import { expect, test } from "vitest";
import { withoutPrivate } from "./without-private.ts";

test.each([
  ["a <private>b</private> c <Private>d\ne</PRIVATE>", "a [private] c [private]"],
  ["<private>a <private>b</private> c</private> d", "[private] d"],
  ["usage: sign <private> <public>", "usage: sign <private> <public>"],
  ["a </private> b", "a </private> b"],
  ["Wrap it in `<private>`, as in <private>this</private>", "Wrap it in `<private>`, as in [private]"],
])("%j is kept as %j", (text, kept) => {
  expect(withoutPrivate(text)).toBe(kept);
});

test("in a person's message, a tag that is never closed hides the rest", () => {
  expect(withoutPrivate("a <private>b</private> c <private>d", "hides")).toBe("a [private] c [private]");
});

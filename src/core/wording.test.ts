import { expect, test } from "vitest";
import { excerpt } from "./wording.ts";

test("an excerpt is one line, however long a run of white space is", () => {
  expect(excerpt(" one\n\ttwo  three ", 10)).toBe("one two t…");
  expect(excerpt(`缓存${" ".repeat(10_000_000)}end`, 10)).toBe("缓存 end");
});

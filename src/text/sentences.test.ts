import fc from "fast-check";
import { expect, it } from "vitest";
import { anyTextOf, seeded } from "../../test/support/any-text.ts";
import { splitSentences } from "./sentences.ts";

it.each([
  ["It broke. Why? no idea!", ["It broke. ", "Why? ", "no idea!"]],
  ["Ask Dr. Rao, e.g. by mail. She knows", ["Ask Dr. Rao, e.g. by mail. ", "She knows"]],
  ["At 9 a.m. sharp, or 5 p.m. Bring pens etc. too", ["At 9 a.m. sharp, or 5 p.m. ", "Bring pens etc. too"]],
  ["Never run `find . -delete` on v1.2 of a.ts", ["Never run `find . -delete` on v1.2 of a.ts"]],
  ['It says "done." and stops. **Fixed.** Next', ['It says "done." and stops. ', "**Fixed.** ", "Next"]],
  ["Caches, e.g.\nRedis\r\n\r\nand more", ["Caches, e.g.\n", "Redis\r\n\r\n", "and more"]],
  ["构建失败了。为什么？", ["构建失败了。", "为什么？"]],
  ["", []],
])("splits %j", (text, sentences) => expect(splitSentences(text)).toEqual(sentences));

it("splits at semicolons and colons only when asked to", () => {
  const text = "Note: build first; then test";
  expect(splitSentences(text)).toEqual([text]);
  expect(splitSentences(text, ";")).toEqual(["Note: build first; ", "then test"]);
  expect(splitSentences(text, ";:")).toEqual(["Note: ", "build first; ", "then test"]);
});

it("loses no character of any text", () => {
  fc.assert(
    fc.property(anyTextOf(`. ! ? ; : 。 " ) Dr. etc. It works.`), (text) => {
      expect(splitSentences(text, ";:").join("")).toBe(text);
    }),
    seeded(300),
  );
});

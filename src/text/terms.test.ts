import fc from "fast-check";
import { expect, test } from "vitest";
import { seeded } from "../../test/support/any-text.ts";
import { distinctTermsOf, searchTermsOf, termsOf } from "./terms.ts";
import { estimateTokens } from "./tokens.ts";

test.each([
  ["deploying", "We deployed it"],
  ["buy", "She bought a kettle"],
  ["cafe zoe", "Zoë’s CAFÉ"],
  ["strasse", "Hauptbahnhof, Straße 5"],
  ["user id", "call getUserById()"],
  ["get_user_by_id", "call getUserById()"],
  ["http server", "new HTTPServer"],
  ["parse.ts", "in src/core/parse.ts:14"],
  ["18.3.1", "react@18.3.1"],
  ["ＲＥＤＩＳ", "redis"],
  ["猫", "我的猫很胖"],
  ["база подключение", "Ошибка подключения к базе"],
  ["режим", "без режима"],
  ["خادم", "الخادم معطل"],
  ["IT", "Ask the IT desk"],
])("the terms of %s are among those of %s", (query, text) => {
  expect(termsOf(query).length).toBeGreaterThan(0);
  expect(termsOf(text)).toEqual(expect.arrayContaining(termsOf(query)));
});

test("C, C++ and C# are three languages", () => {
  expect(termsOf("C, C++17, c# é")).toEqual(["c", "c++", "17", "c#", "e"]);
  expect(termsOf("C++, count++ and page#top")).toEqual(["c++", "count", "page", "top"]);
});

test("a text is also searched by its emoji, and by its stop words if it has nothing else", () => {
  expect(["ship it 🚀🚀", "👍", "The Who"].map((text) => searchTermsOf(text))).toEqual([
    ["ship", "🚀"],
    ["👍"],
    ["the", "who"],
  ]);
});

test("stop words and contractions of them give no terms", () => {
  expect(termsOf("I'm not, and they won't, but it's what we've had")).toEqual([]);
});

test("any text gives terms that are not empty and hold no space", () => {
  fc.assert(
    fc.property(fc.string({ unit: "grapheme" }), (text) => {
      const terms = termsOf(text);
      expect(terms.filter((term) => !/^\S+$/.test(term))).toEqual([]);
      expect(distinctTermsOf(text)).toEqual([...new Set(terms)]);
    }),
    seeded(200),
  );
});

test("a character of CJK costs as many tokens as four of ASCII", () => {
  expect([estimateTokens(""), estimateTokens("abcdefgh"), estimateTokens("缓存")]).toEqual([0, 2, 2]);
});

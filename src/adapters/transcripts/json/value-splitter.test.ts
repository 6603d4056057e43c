import fc from "fast-check";
import { expect, test } from "vitest";
import { ValueSplitter } from "./value-splitter.ts";

function split(text, size, holding) {
  const splitter = new ValueSplitter(1, holding);
  const chunks = text.match(new RegExp(`.{1,${size}}`, "gs")) ?? [];
  return [...chunks.flatMap((chunk) => [...splitter.push(chunk)]), ...splitter.end()];
}

test("a divisible document comes in pieces that have its opening fields and every item once", () => {
  const items = fc.array(
    fc.record({ text: fc.string(), inner: fc.array(fc.nat(), { maxLength: 3 }) }, { noNullPrototype: true }),
    { minLength: 80, maxLength: 120 },
  );
  fc.assert(
    fc.property(items, fc.integer({ min: 1, max: 60 }), fc.nat(2), (runs, size, indent) => {
      const pieces = split(JSON.stringify({ id: "s", data: { runs } }, null, indent), size, {
        largest: 6400,
        isDivisible: () => true,
      });
      expect(pieces.length).toBeGreaterThan(1);
      expect(pieces.every(({ value, length }) => value.id === "s" && length < 900)).toBe(true);
      expect(pieces.flatMap(({ value }) => value.data.runs)).toEqual(runs);
    }),
    { seed: 1 },
  );
});

test("any other document is cut only when it is too large to hold", () => {
  const text = JSON.stringify({ a: Array(1000).fill({ b: "cdefg" }) });
  const sizes = (largest) =>
    split(text, 10, { largest, isDivisible: () => false }).map(({ value }) => value.a.length);
  expect(sizes(20_000)).toEqual([1000]);
  expect(sizes(10_000)).toEqual([714, 286]);
});

test("a value that is too large and has no list to be cut at is named, and the next is read", () => {
  const text = JSON.stringify([{ text: "a".repeat(200) }, { text: "b" }], null, 1);
  expect(split(text, 10, { largest: 100 })).toMatchObject([
    { broken: expect.stringContaining("more than"), line: 2 },
    { value: { text: "b" } },
    { endOfList: true },
  ]);
});

test("whatever is damaged in a list, either every item arrives or a fault is named", () => {
  const list = [{ a: [1, { b: "]" }] }, { c: '"' }, { d: {} }];
  const text = JSON.stringify(list, null, 1);
  for (let at = 0; at < text.length; at++) {
    for (const damaged of [
      text.slice(0, at + 1),
      ...["", "x", '"', "{", "]", "\\"].map((put) => text.slice(0, at) + put + text.slice(at + 1)),
    ]) {
      const records = split(damaged, 7);
      if (!records.some((record) => "broken" in record))
        expect(
          records.filter((record) => "value" in record),
          damaged,
        ).toHaveLength(3);
    }
  }
});

test("a list gives the same items wherever its text is cut", () => {
  const tricky = fc.string({ unit: fc.constantFrom('"', "\\", "[", "]", "{", "}", "\n", "a") });
  const items = fc.array(
    fc.dictionary(tricky, fc.oneof(tricky, fc.array(tricky)), { noNullPrototype: true }),
  );
  fc.assert(
    fc.property(items, fc.integer({ min: 1, max: 9 }), fc.nat(2), (list, size, indent) => {
      const records = split(JSON.stringify(list, null, indent), size);
      expect(records.map((record) => record.value ?? record)).toEqual([...list, { endOfList: true }]);
    }),
  );
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { ValueSplitter } from "./value-splitter.ts";

test("a list gives the same items wherever its text is cut", () => {
  const tricky = fc.string({ unit: fc.constantFrom('"', "\\", "[", "]", "{", "}", "\n", "a") });
  const items = fc.array(
    fc.dictionary(tricky, fc.oneof(tricky, fc.array(tricky)), { noNullPrototype: true }),
  );
  fc.assert(
    fc.property(items, fc.integer({ min: 1, max: 9 }), fc.nat(2), (list, size, indent) => {
      const splitter = new ValueSplitter();
      const chunks = JSON.stringify(list, null, indent).match(new RegExp(`.{1,${size}}`, "gs"));
      const records = [...chunks.flatMap((chunk) => [...splitter.push(chunk)]), ...splitter.end()];
      expect(records.map((record) => record.value ?? record)).toEqual([...list, { endOfList: true }]);
    }),
  );
});

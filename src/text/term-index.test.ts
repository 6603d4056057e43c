import { expect, test } from "vitest";
import { TermIndex } from "./terms.ts";

test("finds an item by a rare term, and by a common one once it is among the latest hundred", () => {
  const index = new TermIndex<number>();
  for (let item = 0; item <= 100; item++) index.add(item, ["common", `rare${item}`]);
  expect(index.holding(["rare7", "rare0", "unheard"])).toEqual([0, 7]);
  expect(index.holding(["common"])).not.toContain(0);
  index.delete(7);
  expect(index.holding(["rare7"])).toEqual([]);
  expect(index.holding(["common"])).toContain(0);
});

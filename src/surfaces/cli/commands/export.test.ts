import { expect, test } from "vitest";
import { chooseFormat } from "./export.ts";

test("the whole store goes to a terminal only when that is asked for", () => {
  const printed = { format: "store", path: "-" };
  expect(() => chooseFormat(undefined, undefined, true)).toThrow("Name what to write");
  expect(chooseFormat("-", undefined, true)).toEqual(printed);
  expect(chooseFormat(undefined, "store", true)).toEqual(printed);
  expect(chooseFormat(undefined, undefined, false)).toEqual(printed);
});

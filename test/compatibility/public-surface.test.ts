import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { publicSurface } from "./public-surface.ts";

test("nothing that a release has offered is dropped", () => {
  const released = readFileSync(new URL("../fixtures/released/public-surface.txt", import.meta.url), "utf8")
    .trim()
    .split(/\r?\n/);
  const current = new Set(publicSurface());
  expect(released).toContain("operation playbook_recall");
  expect(released.filter((line) => !current.has(line))).toEqual([]);
});

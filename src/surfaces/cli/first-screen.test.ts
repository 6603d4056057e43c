import { expect, test } from "vitest";
import { declareCommands } from "./declare-commands.ts";
import { addOperationCommands } from "./operation-commands.ts";

test("the first help features five commands and leads to every other by task, in short lines", () => {
  const program = addOperationCommands(declareCommands());
  const help = program.helpInformation();
  const [first = "", byTask = ""] = help.split(/^When you want to:|^Options:/m);
  const featured = first.match(/(?<=^ {2})\S+/gm) ?? [];
  const others = byTask.replace(/^ {2}\S.*? {2}/gm, "").match(/[\w-]+/g) ?? [];
  const visible = program.createHelp().visibleCommands(program);
  expect(featured).toHaveLength(5);
  expect([...featured, ...others, "help"].sort()).toEqual(visible.map((command) => command.name()).sort());
  expect(Math.max(...help.split("\n").map(({ length }) => length))).toBeLessThanOrEqual(80);
});

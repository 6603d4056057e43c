import { expect, test } from "vitest";
import { declareCommands } from "./declare-commands.ts";
import { addOperationCommands } from "./operation-commands.ts";

test("the first help names every command and no other, in short lines", () => {
  const program = addOperationCommands(declareCommands());
  const help = program.helpInformation();
  const [featured = "", more = ""] = help.split(/^More:|^Options:/m);
  const named = [
    ...(featured.match(/(?<=^ {2})\S+/gm) ?? []),
    ...more
      .replace(/^ {2}\S+/gm, "")
      .split(/[\s,]+/)
      .filter(Boolean),
  ];
  expect(named.sort()).toEqual(
    program.commands
      .map((command) => command.name())
      .filter((name) => name !== "host-store")
      .sort(),
  );
  expect(Math.max(...help.split("\n").map(({ length }) => length))).toBeLessThanOrEqual(80);
});

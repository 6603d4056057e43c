import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { expect, test } from "vitest";
import { simpleCommands } from "../../src/calls/read-call.ts";
import { declareCommands } from "../../src/surfaces/cli/declare-commands.ts";
import { addOperationCommands } from "../../src/surfaces/cli/operation-commands.ts";
import { ROOT } from "../support/project-paths.ts";

const filesIn = (folder: string, name: RegExp) =>
  readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" })
    .filter((path) => name.test(path) && !/\.test\.ts$|^reference/.test(path))
    .map((path) => join(folder, path));

/** Each `hardwon …` in backticks or at the start of a line, with placeholders turned into plain words. */
function quotedIn(path: string): string[] {
  const text = readFileSync(join(ROOT, path), "utf8").replace(/\$\{[^}`\n]*\}|<[\w |-]+>/g, "VALUE");
  return [...text.matchAll(/(?:^|(?<!\[)`)(hardwon [a-z][^`\n]*)/gm)].map(([, line]) =>
    line.replace(/[[\]]|\\$/g, ""),
  );
}

/** Why the program would refuse these words. Docs often name a command without its arguments, so too few are fine. */
function faultIn(program: Command, words: string[]): string | undefined {
  let command = program;
  const operands: string[] = [];
  for (let at = 0; at < words.length && words[at] !== "--"; at++) {
    const word = words[at];
    const child = operands.length === 0 && command.commands.find((each) => each.name() === word);
    const option = [...command.options, ...program.options].find((each) =>
      [each.long, each.short].includes(word),
    );
    if (child) command = child;
    else if (option) at += option.required || option.optional ? 1 : 0;
    else if (/^--?[a-z]/.test(word) && word !== "--help") return `unknown flag ${word}`;
    else if (word !== "--help") operands.push(word);
  }
  const takes = command.registeredArguments;
  return takes.at(-1)?.variadic || operands.length <= takes.length
    ? undefined
    : `unexpected ${operands.at(takes.length)}`;
}

test("every command that the manual or a message quotes exists, with its flags", () => {
  const program = addOperationCommands(declareCommands());
  const paths = [
    "README.md",
    ...filesIn("docs", /\.md$/),
    ...filesIn("src", /\.ts$/),
    ...filesIn("console/src", /\.tsx?$/),
  ];
  const quoted = paths.flatMap((path) => quotedIn(path).map((line) => ({ path, line })));

  const faults = quoted.flatMap(({ path, line }) => {
    const fault = faultIn(
      program,
      simpleCommands(line)[0]
        .words.slice(1)
        .map(({ value }) => value),
    );
    return fault ? [`${path}: ${line}: ${fault}`] : [];
  });

  expect(quoted.length).toBeGreaterThan(100);
  expect(faults).toEqual([]);
});

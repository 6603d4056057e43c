import fc from "fast-check";
import { expect, it } from "vitest";
import { anyTextOf, seeded } from "../../../test/support/any-text.ts";
import { classifyError } from "./classify-error.ts";

const diagnose = (output) => classifyError(output).known()[0] ?? classifyError(output).unknown();
const name = fc.stringMatching(/^q[b-d]{2,8}$/);
const folder = fc.array(name, { minLength: 1, maxLength: 4 }).map((names) => `/${names.join("/")}`);
const occasion = fc.record({ folder, line: fc.integer({ min: 1, max: 9999 }), id: fc.uuid() });

const ERRORS = [
  (subject, { folder }) => `${folder}/bin/python: No module named ${subject}`,
  (subject, { line }) => `bash: line ${line}: ${subject}: command not found`,
  (subject, { folder }) => `cat: ${folder}/${subject}.txt: No such file or directory`,
  (subject, { folder, line }) =>
    `Error: Cannot find module '${subject}'\n    at load (${folder}/a.js:${line}:7)`,
  (subject, { folder, line, id }) => `Error: the ${subject} job ${id} failed after ${line}ms in ${folder}`,
];
const error = fc.constantFrom(...ERRORS);

it("gives an error one signature, whatever its folders, line numbers, times and ids", () => {
  fc.assert(
    fc.property(error, name, occasion, occasion, (print, subject, first, second) => {
      expect(diagnose(print(subject, first)).signature).toBe(diagnose(print(subject, second)).signature);
    }),
    seeded(300),
  );
});

it("takes the digits that end an id for no count of failed tests", () => {
  expect(diagnose("Error: job 00000000-0000-1000-827f-521000000000 failed").signature).toBe(
    "says error job failed",
  );
});

it("tells errors about different things apart", () => {
  fc.assert(
    fc.property(error, name, name, occasion, (print, one, other, where) => {
      fc.pre(one !== other);
      expect(diagnose(print(one, where)).signature).not.toBe(diagnose(print(other, where)).signature);
    }),
    seeded(300),
  );
});

it("keeps the signature under indentation, any line ending and any amount of progress before it", () => {
  const ending = fc.constantFrom("\n", "\r\n", "\r", "\n\n  ");
  fc.assert(
    fc.property(error, name, occasion, ending, fc.nat(1000), (print, subject, where, end, lines) => {
      const output = print(subject, where);
      const noisy = `${"Compiling step one\n".repeat(lines)}${output}\n`.replaceAll("\n", end);
      expect(diagnose(noisy).signature).toBe(diagnose(output).signature);
    }),
    seeded(100),
  );
});

it("quotes a line of any output, under a short signature that names something", () => {
  const output =
    anyTextOf(`Error: error fatal: bash: sh: 1: Cannot find module No named command not found such file or
    directory unknown option is set missing ENOENT 404 HTTP ' " \` / ./ .. . : - --x a.b HOME_DIR C:\\ Traceback`);
  fc.assert(
    fc.property(output, (text) => {
      const found = diagnose(text);
      if (!found) return;
      expect(text).toContain(found.line);
      expect(found.signature).toMatch(/^\S[^\n]{0,500}$/s);
    }),
    seeded(2000),
  );
});

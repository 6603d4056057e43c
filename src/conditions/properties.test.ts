import fc from "fast-check";
import semver from "semver";
import { expect, it } from "vitest";
import { anyTextOf, seeded } from "../../test/support/any-text.ts";
import { checkPreconditions } from "./check-preconditions.ts";
import { findContradictions } from "./find-contradictions.ts";
import { induceConditions, narrowConditions } from "./induce.ts";
import { conditionFor, parseCondition, printCondition } from "./parse.ts";
import { acceptPreconditions } from "./preconditions-input.ts";
import { versionMatches } from "./version-range.ts";

const SEEDED = seeded(400);

const digit = fc.integer({ min: 0, max: 3 });
const partial = fc.array(digit, { minLength: 1, maxLength: 3 }).map((parts) => parts.join("."));
const version = fc.tuple(digit, digit, digit).map((parts) => parts.join("."));
const comparator = fc
  .tuple(fc.constantFrom("", "^", "~", "<", "<=", ">", ">="), partial)
  .map((pair) => pair.join(""));
const range = fc
  .array(fc.array(comparator, { minLength: 1, maxLength: 2 }), { minLength: 1, maxLength: 2 })
  .map((sets) => sets.map((set) => set.join(" ")).join(" || "));
const system = fc.constantFrom("linux", "macos", "windows");
const condition = fc.oneof(
  range.map((text) => `dep.x matches ${text}`),
  fc.array(system, { minLength: 1, maxLength: 2 }).map((values) => conditionFor("os", values)),
  fc.tuple(fc.constantFrom("<", "<=", ">", ">="), digit).map((pair) => `cores ${pair.join(" ")}`),
  fc.constantFrom("dep.x exists", "os exists", "lang = go", "lang in (go, rust)"),
);
const preconditions = fc.record({
  must: fc.array(condition, { minLength: 1, maxLength: 2 }),
  must_not: fc.array(condition, { maxLength: 2 }),
  typical_env: fc.constant({}),
});
const facts = {
  "dep.x": fc.option(fc.oneof(version, partial)),
  os: system,
  cores: digit,
  lang: fc.subarray(["go", "rust", "python"]),
};
const environment = fc.record(facts, { requiredKeys: [] });
const environments = (minLength) => fc.array(fc.record(facts), { minLength, maxLength: 3 });
const applies = (clauses, place) => checkPreconditions(clauses, place).applies;

it("reads back whatever it prints, and fails on no text", () => {
  fc.assert(
    fc.property(fc.oneof(condition, fc.string()), (text) => {
      const parsed = parseCondition(text);
      expect(parseCondition(printCondition(parsed))).toEqual(parsed);
    }),
    SEEDED,
  );
});

it("writes a true condition for any key and value", () => {
  const word = fc.string({ unit: fc.constantFrom(..."aZ1 ,()\"'\\=<\n/é") });
  fc.assert(
    fc.property(word, word, (name, value) => {
      expect(
        applies({ must: [conditionFor(`k${name}`, value)], must_not: [] }, { [`k${name}`]: value }),
      ).toBe(true);
    }),
    SEEDED,
  );
});

it("agrees with npm on releases, and on a partial version with all that it could be", () => {
  const digits = [0, 1, 2, 3, 4, 5];
  const completions = (text) =>
    text.split(".").length === 3 ? [text] : digits.flatMap((next) => completions(`${text}.${next}`));
  fc.assert(
    fc.property(partial, range, (actual, wanted) => {
      const answers = new Set(completions(actual).map((full) => String(semver.satisfies(full, wanted))));
      expect(versionMatches(actual, wanted)).toBe(answers.size === 1 ? [...answers][0] : "unknown");
    }),
    SEEDED,
  );
});

it("never changes a settled clause on learning more", () => {
  fc.assert(
    fc.property(preconditions, environment, environment, (clauses, known, more) => {
      const later = checkPreconditions(clauses, { ...more, ...known }).clauses;
      for (const [index, { truth }] of checkPreconditions(clauses, known).clauses.entries()) {
        expect([later[index].truth, "unknown"]).toContain(truth);
      }
    }),
    SEEDED,
  );
});

it("calls nothing a contradiction that applies somewhere", () => {
  fc.assert(
    fc.property(preconditions, fc.record(facts), (clauses, place) => {
      fc.pre(applies(clauses, place));
      expect(findContradictions(clauses)).toEqual([]);
    }),
    SEEDED,
  );
});

it("induces only conditions that can be saved and that cover every success", () => {
  fc.assert(
    fc.property(
      environments(1),
      environments(0),
      fc.subarray(Object.keys(facts)),
      (worked, failed, relevant) => {
        const induced = induceConditions({ worked, failed, relevant });
        fc.pre(induced !== undefined);
        expect(acceptPreconditions(induced).preconditions).toEqual(induced);
        expect(worked.filter((place) => !applies(induced, place))).toEqual([]);
      },
    ),
    SEEDED,
  );
});

it("narrows to keep every success and shut out every failure", () => {
  const wide = { must: ["os exists"], must_not: [], typical_env: {} };
  fc.assert(
    fc.property(environments(1), environments(1), (worked, failed) => {
      const narrowed = narrowConditions({ preconditions: wide, worked, failed });
      fc.pre(narrowed !== undefined);
      expect([...worked, ...failed].filter((place) => applies(narrowed, place))).toEqual(worked);
    }),
    SEEDED,
  );
});

const nearCondition =
  anyTextOf(`dep.x os file. file."a" constructor __proto__ = == in matches exists < <= >= ( ) , " ' \\ * x - || ^ ~
  0 1 1.2 1.2.3 v1 01 1.0.0-0 2.0.0rc1 1e999 999999999999999 9007199254740992 .5 +b is not`);

it("reads back what it prints of text that is nearly a condition", () => {
  fc.assert(
    fc.property(nearCondition, (text) => {
      const parsed = parseCondition(text);
      expect(parseCondition(printCondition(parsed))).toEqual(parsed);
    }),
    SEEDED,
  );
});

it("saves any conditions or refuses them by name, and checks those that it saved in any place", () => {
  const start = fc.constantFrom("", "dep.x matches ", "dep.x = ", "dep.x > ", "os in (");
  const clause = fc.tuple(start, nearCondition).map((parts) => parts.join(""));
  fc.assert(
    fc.property(clause, clause, nearCondition, (must, must_not, value) => {
      try {
        const { preconditions } = acceptPreconditions({ must, must_not, typical_env: {} });
        const { applies, blocking } = checkPreconditions(preconditions, { "dep.x": value, os: value });
        expect(applies).toBe(blocking.length === 0);
      } catch (error) {
        if (error.code !== "invalid_input") throw error;
      }
    }),
    SEEDED,
  );
});

it("puts any version that it reads inside the range of itself", () => {
  const spelled = fc.stringMatching(
    /^v?\d{1,15}(\.\d{1,15}){0,3}([-.+_]?(rc|a|dev|post|x|0|\d{1,20})){0,3}$/,
  );
  fc.assert(
    fc.property(spelled, nearCondition, (text, other) => {
      expect(versionMatches(text, text)).not.toBe("false");
      expect(["true", "false", "unknown"]).toContain(versionMatches(text, other));
      expect(["true", "false", "unknown"]).toContain(versionMatches(other, text));
    }),
    SEEDED,
  );
});

it("reads every range of npm's, and agrees with npm on it", () => {
  const wild = fc.oneof(partial, fc.constantFrom("*", "x", "1.x", "0.*", "2.1.x", "1.x.x", "0.0.x"));
  const clause = fc
    .tuple(fc.constantFrom("", "=", "^", "~", "~>", "<", "<=", ">", ">="), fc.constantFrom("", " "), wild)
    .map((words) => words.join(""));
  const alternative = fc.oneof(
    fc.array(clause, { minLength: 1, maxLength: 3 }).map((clauses) => clauses.join(" ")),
    fc.tuple(wild, wild).map((ends) => ends.join(" - ")),
  );
  fc.assert(
    fc.property(version, fc.array(alternative, { minLength: 1, maxLength: 2 }), (actual, alternatives) => {
      const wanted = alternatives.join(" || ");
      expect(versionMatches(actual, wanted)).toBe(String(semver.satisfies(actual, wanted)));
    }),
    SEEDED,
  );
});

it("orders prereleases as npm does", () => {
  const label = fc.constantFrom("", "-0", "-alpha", "-alpha.2", "-alpha.10", "-beta.x", "-rc.1", "-next.3.1");
  const labelled = fc.tuple(fc.constantFrom("1.0.0", "1.0.1"), label).map((pair) => pair.join(""));
  fc.assert(
    fc.property(labelled, labelled, (one, other) => {
      expect(versionMatches(one, `>=${other}`)).toBe(String(semver.gte(one, other)));
    }),
    SEEDED,
  );
});

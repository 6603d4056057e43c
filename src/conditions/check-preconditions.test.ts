import { describe, expect, it } from "vitest";
import { checkPreconditions, explainClause } from "./check-preconditions.ts";
import { mergeEnvironments } from "./facts.ts";
import { typicality } from "./typicality.ts";

const truth = (condition, environment, confirm?) =>
  checkPreconditions({ must: [condition], must_not: [] }, environment, confirm).clauses[0].truth;

const XPATH = {
  must: ["renderer = dom", "dep.react matches >=18 <20", "os in (linux, macos)"],
  must_not: ["renderer in (canvas, webgl)", "dep.pixi.js exists"],
  typical_env: { renderer: "dom", "dep.react": "18.3.1", os: "linux" },
};

describe("a condition", () => {
  it.each([
    ["OS = Linux", { " os ": " LINUX " }, "true"],
    ["os=linux", { os: "macos" }, "false"],
    ["os = linux", {}, "unknown"],
    ["os = linux", { os: null }, "false"],
    ["lang IN (go, python)", { lang: ["typescript", "python"] }, "true"],
    ['title in ("a, b", c)', { title: "A, B" }, "true"],
    ["ci = false", { ci: false }, "true"],
    ["retries = 3.0", { retries: 3 }, "true"],
    ["runtime.python = 3.10", { "runtime.python": "3.1" }, "false"],
    ["runtime.python >= 3.10", { "runtime.python": "3.9.18" }, "false"],
    ["runtime.node >= 18", { "runtime.node": "v20.11.0" }, "true"],
    ["memory > 0.5", { memory: "2" }, "true"],
    ["memory > 0.5", { memory: "plenty" }, "unknown"],
    ["retries exists", { retries: 0 }, "true"],
    ["tool.docker exists", { "tool.docker": false }, "false"],
    ["dep.pixi.js exists", { "dep.*": null }, "false"],
    ["dep.React exists", { "dep.*": null, "DEP.react": "18" }, "true"],
    ["dep.typing_extensions exists", { "dep.*": null, "dep.typing-extensions": "4" }, "true"],
    ["tool.git exists", { "dep.*": null }, "unknown"],
    ["file.Makefile exists", { "file.makefile": true }, "unknown"],
    ['FILE."My Notes.md" exists', { "file.My Notes.md": true }, "true"],
    ["root = /srv/App", { root: "/srv/app" }, "false"],
    ["constructor exists", {}, "unknown"],
    ["project = git@example.com:Acme/Shop.git", { project: "example.com/acme/shop" }, "true"],
    ["project = old", { project: "new", "project.aliases": ["old"] }, "true"],
  ])("%s in %j is %s", (condition, environment, expected) => {
    expect(truth(condition, environment)).toBe(expected);
  });

  it.each([
    ["v20.1", ">=20 <21", "true"],
    ["20", ">=20.5", "unknown"],
    ["20", "^20.0.0", "true"],
    ["20", "<20", "false"],
    ["20", "20.0.x || >=20.1", "true"],
    ["3.10", ">=3.9", "true"],
    ["3.10", ">=3.10.4", "unknown"],
    ["3.10", "<=3.10", "true"],
    ["3.10", "3.8 - 3.11", "true"],
    ["2.0.0rc1", ">=1.20", "true"],
    ["2.0.0rc1", ">=2.0.0", "false"],
    ["2.0.0rc1", "<2", "true"],
    ["2.0.0rc1", "^1", "false"],
    ["2.0.0rc10", ">2.0.0-rc.9", "true"],
    ["2.0.0.dev3", "<2.0.0a1", "true"],
    ["1.4.2.post1", ">=1.4.2", "true"],
    ["2.1.0+cu118", "2.1.0", "true"],
    ["5.3.1.RELEASE", "~5.3.1", "true"],
    ["4.10.0.84", ">=4.10.0.85", "false"],
    ["4.10.0.84", ">=4.10.0.9 <4.11", "true"],
    ["4.10.0.84", "4.10.0", "true"],
    ["^4.10.0.84", ">=4.10.0.85", "unknown"],
    ["9.4.53.v20231009", ">=9.4.53", "true"],
    ["9.4.53.v20231009", ">=9.4.53.v20240101", "false"],
    ["1.5.6-4", ">=1.5.6", "true"],
    ["1.5.6-4", ">=1.5.6-10", "false"],
    ["1.4.2.post1", ">=1.4.2.post2", "false"],
    ["3.14t", ">=3.14", "true"],
    ["3.13.1t", ">=3.13.1", "true"],
    ["1.1.1w", ">=1.1.1", "true"],
    ["2.13.4.redhat-00001", ">=2.13.4", "true"],
    ["6.0.0.M1", ">=6.0.0", "false"],
    ["19.0.0-canary-1a2b", ">=19.0.0", "false"],
    ["1.2.4-0.20231010120000-abcdef123456", ">1.2.3 <1.2.4", "true"],
    ["2024.01.05", ">=2024", "true"],
    ["^18.2.0", ">=18 <20", "true"],
    ["^18.2.0", ">=18.3", "unknown"],
    ["^17.0.0", ">=18", "false"],
    ["latest", ">=1", "unknown"],
    [true, ">=1", "unknown"],
    [null, "*", "false"],
  ])("version %s matching %s is %s", (version, range, expected) => {
    expect(truth(`dep.x matches ${range}`, { "dep.x": version })).toBe(expected);
  });

  it("is unknown as prose until it is confirmed, and confirm can't overrule a fact", () => {
    expect(truth("the page is DOM-based", {})).toBe("unknown");
    expect(truth("the page is DOM-based", {}, { "The page is DOM-based.": true })).toBe("true");
    expect(truth("the page is DOM-based", {}, { "the page is DOM-based": false })).toBe("false");
    expect(truth("os = linux", { os: "macos" }, { "os = linux": true })).toBe("false");
  });
});

describe("preconditions", () => {
  const react = { ...XPATH.typical_env, "dep.*": null };

  it("apply where every must is true and every must_not is false", () => {
    expect(checkPreconditions(XPATH, react).applies).toBe(true);
  });

  it("report every clause that blocks, the certain ones first", () => {
    const { blocking } = checkPreconditions(XPATH, {
      renderer: "canvas",
      "dep.react": "18.2.0",
      os: "linux",
    });
    expect(blocking.map(explainClause)).toEqual([
      "needs renderer = dom, but renderer is canvas",
      "is ruled out by renderer in (canvas, webgl), and renderer is canvas",
      "is ruled out by dep.pixi.js exists, and dep.pixi.js is unknown: supply it in environment",
    ]);
    expect(blocking.map(({ reason }) => reason)).toEqual(["unmet", "excluded", "unknown"]);
  });

  it("say why a must_not that is false lets the lesson through", () => {
    expect(explainClause({ part: "must_not", condition: "dep.pytest exists", actual: null })).toBe(
      "is not ruled out by dep.pytest exists, since dep.pytest is absent",
    );
  });

  it("rank a place by its likeness to the typical one", () => {
    const newer = typicality(XPATH, { ...react, "dep.react": "19.1.0" });
    expect(typicality(XPATH, react)).toEqual({ score: 1, differences: [] });
    expect(newer.score).toBeLessThan(typicality(XPATH, { ...react, "dep.react": "18.2.0" }).score);
    expect(newer.differences).toEqual(["dep.react is 19.1.0 here, typically 18.3.1"]);
  });
});

it("lets a later layer's full list of dependencies hide an earlier one's", () => {
  expect(
    mergeEnvironments({ "dep.old": "1", OS: "linux" }, { "dep.new": "2", "dep.*": null }, { os: "macos" }),
  ).toEqual({
    "dep.new": "2",
    "dep.*": null,
    os: "macos",
  });
});

it.each([
  ["8", "runtime.java matches 1.8", true],
  ["1.8", "runtime.java >= 8", true],
  ["1.8", "runtime.java = 8", true],
  ["8", "runtime.java in (1.8, 11)", true],
  ["1.8.0_292", "runtime.java matches >=8u200 <11", true],
  ["1.8.0_292", "runtime.java matches >=1.8.0_301", false],
  ["8", "runtime.java > 1.8", false],
  ["21.0.1", "runtime.java >= 1.8", true],
])("Java %s against %s is %s", (version, clause, applies) => {
  const result = checkPreconditions({ must: [clause], must_not: [] }, { "runtime.java": version });
  expect(result.applies).toBe(applies);
});

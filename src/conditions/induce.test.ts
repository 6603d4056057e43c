import { describe, expect, it } from "vitest";
import { induceConditions, narrowConditions } from "./induce.ts";

const node = (facts) => ({ os: "linux", lang: "javascript", "dep.*": null, ...facts });

describe("widening", () => {
  it("keeps what sets successes apart from failures, and leaves coincidences out", () => {
    const worked = [
      node({ package_manager: "pnpm", module_type: "esm", "dep.lodash": "4.17.21" }),
      node({ package_manager: "pnpm", module_type: "esm", "dep.lodash": "4.17.20" }),
    ];
    const failed = [
      node({ package_manager: "npm", module_type: "commonjs" }),
      node({ package_manager: "yarn", module_type: "esm" }),
    ];
    expect(
      induceConditions({ worked, failed, relevant: ["lang", "module_type", "package_manager"] }),
    ).toEqual({
      must: ["package_manager = pnpm"],
      must_not: [],
      typical_env: { package_manager: "pnpm" },
    });
  });

  it.each([
    [["18.2.0", "19.1.0"], ["17.0.2"], "dep.x matches >=18 <20"],
    [["3.10.4", "3.11.1"], ["3.8.9"], "dep.x matches >=3.10 <4"],
    [["3.8.9"], ["3.12.0"], "dep.x matches >=3 <3.9"],
    [["0.4.1"], ["0.5.0"], "dep.x matches >=0.4 <0.5"],
    [["2.0.0rc1", "2.1.0"], ["1.9.0"], "dep.x matches >=2.0.0-0 <3"],
    [["^2.1.0"], ["^1.0.0"], "dep.x matches >=2 <3"],
    [["1.0.0", "1.2.0"], [null], "dep.x exists"],
    [["1.0.0", "1.2.0"], [], "dep.x matches >=1 <2"],
    [["1.0.0", "2.2.0"], [], "dep.x exists"],
  ])("generalises versions %j against %j to %s", (good, bad, condition) => {
    const [worked, failed] = [good, bad].map((versions) => versions.map((version) => ({ "dep.x": version })));
    expect(induceConditions({ worked, failed, relevant: ["dep.*"] }).must).toEqual([condition]);
  });

  it("puts a shared absence in must_not", () => {
    const evidence = {
      worked: [node({})],
      failed: [node({ "dep.vitest": "4.0.0" })],
      relevant: ["dep.vitest"],
    };
    expect(induceConditions(evidence)).toMatchObject({
      must: ["lang = javascript"],
      must_not: ["dep.vitest exists"],
    });
  });

  it("lists differing values only when a failure calls for it", () => {
    const worked = [{ package_manager: "npm" }, { package_manager: "yarn" }];
    const relevant = ["package_manager"];
    expect(induceConditions({ worked, failed: [], relevant })).toBeUndefined();
    expect(induceConditions({ worked, failed: [{ package_manager: "pnpm" }], relevant }).must).toEqual([
      "package_manager in (npm, yarn)",
    ]);
  });

  it("looks beyond the relevant keys for a failure that they don't explain", () => {
    const [worked, failed] = ["dom", "canvas"].map((renderer) => [
      node({ renderer, "git.branch": renderer }),
    ]);
    expect(induceConditions({ worked, failed, relevant: ["lang"] }).must).toEqual([
      "lang = javascript",
      "renderer = dom",
    ]);
  });
});

describe("narrowing", () => {
  const preconditions = { must: ["dep.cli exists"], must_not: [], typical_env: { "dep.cli": "2.1.0" } };
  const worked = [node({ "dep.cli": "2.1.0" }), node({ "dep.cli": "2.4.0" })];

  it("rules out the upgrade that broke a lesson, and later versions with it", () => {
    const failed = [node({ "dep.cli": "3.0.1", os: "macos" }), node({ "dep.cli": "3.1.0", os: "macos" })];
    expect(narrowConditions({ preconditions, worked, failed }).must_not).toEqual(["dep.cli matches >=3"]);
  });

  it("blames an unrelated dependency for a new major version, never for a patch", () => {
    const [before, patched, major] = ["4.1.0", "4.1.7", "5.0.0"].map((version) => [
      { ...worked[0], "dep.other": version },
    ]);
    expect(narrowConditions({ preconditions, worked: before, failed: patched })).toBeUndefined();
    expect(narrowConditions({ preconditions, worked: before, failed: major }).must_not).toEqual([
      "dep.other matches >=5",
    ]);
  });

  it("finds nothing when failures look like successes", () => {
    expect(
      narrowConditions({ preconditions, worked, failed: [node({ "dep.cli": "2.2.0", ci: true })] }),
    ).toBeUndefined();
  });
});

import { describe, expect, it } from "vitest";
import { acceptPreconditions } from "./preconditions-input.ts";

const accept = (must, must_not = [], typical_env = {}) =>
  acceptPreconditions({ must, must_not, typical_env });

describe("saving preconditions", () => {
  it("takes a lone string for a list and a sentence for typical_env", () => {
    expect(accept("os = linux", "ci = true", "a laptop")).toEqual({
      preconditions: { must: ["os = linux"], must_not: ["ci = true"], typical_env: "a laptop" },
      warnings: [],
    });
  });

  it("refuses a missing part and an empty must", () => {
    expect(() => acceptPreconditions({ must: ["os = linux"], typical_env: {} })).toThrow(
      "must_not is required",
    );
    expect(() => accept([" "])).toThrow("must is empty");
  });

  it.each([
    [["os = linux"], ["OS = Linux"]],
    [["os = linux", "os = macos"], []],
    [["os in (linux, macos)"], ["os = linux", "os = macos"]],
    [["lang = go"], ["lang in (go, rust)"]],
    [["dep.x matches ^1"], ["dep.x exists"]],
    [["dep.x matches >=3 <2"], []],
    [["dep.x matches ^1", "dep.x matches ^2"], []],
    [["dep.x matches >=18 <19"], ["dep.x matches ^18"]],
    [["dep.x = 1.2.0", "dep.x matches >=2"], []],
    [["runtime.python >= 3.10", "runtime.python < 3.9"], []],
    [["cores > 4", "cores <= 4"], []],
    [["cores > 4"], ["cores >= 2"]],
    [["the page is static"], ["The page is static."]],
  ])("refuses must %j with must_not %j", (must, mustNot) => {
    expect(() => accept(must, mustNot)).toThrow("contradiction");
  });

  it.each([
    [["os in (linux, macos)"], ["os = linux"]],
    [["lang = go", "lang = python"], []],
    [["dep.x exists"], ["dep.x matches <2"]],
    [["dep.x matches ^1"], ["dep.x = 1.0.0", "dep.x = 1.0.1"]],
    [["runtime.python > 3.9", "runtime.python < 3.11"], []],
    [["load > 0.1", "load < 0.2"], []],
  ])("accepts must %j with must_not %j", (must, mustNot) => {
    expect(accept(must, mustNot).preconditions.must).toEqual(must);
  });

  it("refuses a typical_env that breaks a condition, but not one that is silent on it", () => {
    expect(() => accept(["os = linux"], [], { os: "macos" })).toThrow("typical_env");
    expect(() => accept(["os = linux"], ["ci = true"], { ci: true })).toThrow("typical_env");
    expect(accept(["os = linux"], ["ci = true"], { os: "linux" }).warnings).toEqual([]);
  });

  it.each([
    ["the page is DOM-based", "renderer = dom"],
    ["os is linux", "os = linux"],
    ["os: linux or macos", "os in (linux, macos)"],
    ["os in [linux, macos]", "os in (linux, macos)"],
    ["os != windows", "os = windows, in must_not"],
    ["dep.react >= 18.2.0", "dep.react matches >= 18.2.0"],
    ["react ^18", "dep.react matches ^18"],
    ["team = data platform", 'team = "data platform"'],
    ["the project uses prisma", "dep.prisma exists"],
  ])("warns of the prose %j and offers %j", (prose, form) => {
    const [warning] = accept([prose]).warnings;
    expect(warning.code).toBe("prose_condition");
    expect(warning.message).toContain("KEY matches SEMVER_RANGE");
    expect(warning.message).toContain(`nearest valid form is: ${form}`);
  });

  it.each([
    ["rendrer = dom", "renderer"],
    ["language = go", "lang"],
    ["deps.react exists", "dep.react"],
    ["node_version >= 18", "runtime.node"],
    ["react exists", "dep.react"],
    ["package-manager = npm", "package_manager"],
  ])("warns of the unknown key in %j and offers %s", (condition, key) => {
    expect(accept([condition]).warnings).toEqual([
      { code: "unknown_key", message: expect.stringContaining(`nearest known key is ${key}.`) },
    ]);
  });
});

describe("a value that no place can have", () => {
  const saving = (condition, typical_env = {}) =>
    acceptPreconditions({ must: ["lang = typescript"], must_not: [condition], typical_env });

  it.each(["renderer = canvas|webgl", "renderer = Canvas2D", "renderer in (canvas, 3d)"])(
    "%s is refused with the valid values",
    (condition) => expect(() => saving(condition)).toThrow("dom, canvas, webgl"),
  );

  it("a bar is refused for any detected key, and == is read as =", () => {
    expect(() => saving("package_manager = npm|yarn")).toThrow("never npm|yarn");
    expect(saving("renderer == Canvas").warnings).toEqual([]);
    expect(() => saving("renderer == canvas", { renderer: "canvas" })).toThrow("contradicts");
  });

  it("a caller that supplies the key may use values of its own", () => {
    expect(saving("renderer = svg", { renderer: "native" }).warnings).toEqual([]);
  });
});

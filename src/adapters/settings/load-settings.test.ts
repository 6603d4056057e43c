import { rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, it, vi } from "vitest";
import { temporaryFolder } from "../../../test/support/temporary-folder.ts";
import { loadSettings } from "./load-settings.ts";
import { distrustProject, trustProject } from "./trust.ts";

function project(settings, own = "{}") {
  vi.stubEnv("XDG_CONFIG_HOME", temporaryFolder({ "hardwon/config.json": own }));
  return temporaryFolder({ "hardwon.config.json": settings, "src/a.ts": "" });
}

afterEach(() => vi.unstubAllEnvs());

it("reads both files from a subfolder, however they were saved", async () => {
  const saved = Buffer.from('\ufeff{\r\n  // for everyone\r\n  "policy": "team",\r\n}', "utf16le");
  const cwd = join(project(saved, '{ "trusted_sources": ["wiki"] }'), "src");
  expect(await loadSettings(cwd)).toEqual({
    settings: { policy: "team", trusted_sources: ["wiki"] },
    warnings: [],
  });
});

it("refuses a link to a missing file, which would silently drop its policy", async () => {
  const cwd = project("{}");
  rmSync(join(cwd, "hardwon.config.json"));
  symlinkSync(join(cwd, "gone.json"), join(cwd, "hardwon.config.json"));
  await expect(loadSettings(cwd)).rejects.toThrow("is a link to a file that does not exist");
});

it.each([
  ["too_large", " ".repeat(2 * 1024 * 1024)],
  ["invalid_input", "[".repeat(100_000)],
])("refuses an outsize file with %s", async (code, text) => {
  await expect(loadSettings(project(text))).rejects.toMatchObject({ code });
});

it("lets no project loosen the policy, trusted or not", async () => {
  const cwd = project('{ "policy": "solo" }', '{ "policy": "team" }');
  await trustProject(cwd);
  expect(await loadSettings(cwd)).toMatchObject({
    settings: { policy: "team" },
    warnings: [{ code: "policy_not_loosened" }],
  });
});

it("counts a guarded key only while the file says what was trusted", async () => {
  const cwd = project('{ "trusted_sources": ["wiki"] }');
  const ignored = { settings: {}, warnings: [expect.objectContaining({ code: "settings_untrusted" })] };
  expect(await loadSettings(cwd)).toEqual(ignored);
  const { digest } = await trustProject(cwd);
  expect(await loadSettings(cwd)).toEqual({ settings: { trusted_sources: ["wiki"] }, warnings: [] });

  writeFileSync(join(cwd, "hardwon.config.json"), '{ "trusted_sources": ["chat"] }');
  expect(await loadSettings(cwd)).toEqual(ignored);
  await expect(trustProject(cwd, digest)).rejects.toMatchObject({ code: "conflict" });
  await trustProject(cwd);
  await distrustProject(cwd);
  expect(await loadSettings(cwd)).toEqual(ignored);
});

it.each([
  ['{\n  "policy": "team"\n  "x": 1\n}', "line 3: not valid JSON (comma expected)"],
  ['{\n  "polcy": "team"\n}', "line 2: polcy: unknown setting (did you mean policy?)"],
  ['{\n\n  "policy": "loose"\n}', "line 3: policy: expected one of"],
  ["[]", "line 1: expected an object"],
])("names the file and the line of the fault in %j", async (text, fault) => {
  await expect(loadSettings(project(text))).rejects.toThrow(`hardwon.config.json, ${fault}`);
});

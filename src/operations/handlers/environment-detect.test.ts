import { chmodSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { afterEach, describe, expect, it, vi } from "vitest";
import { openMemory } from "../../../test/support/open-memory.ts";
import { temporaryFolder } from "../../../test/support/temporary-folder.ts";
import { userFolders } from "../../adapters/files/user-folders.ts";

const json = JSON.stringify;
const REACT = json({ name: "shop", type: "module", dependencies: { react: "^18.2.0" } });

async function detect(files, { inside = ".", keys = [] } = {}) {
  const memory = await openMemory();
  const { environment, warnings } = await memory.environmentDetect({
    cwd: join(temporaryFolder(files), inside),
    keys,
  });
  return { ...environment, warnings };
}

afterEach(() => vi.unstubAllEnvs());

describe("Node packages", () => {
  it("gives declared ranges when nothing is locked, and guesses no package manager", async () => {
    const facts = await detect({ "package.json": REACT, ".nvmrc": "v22.3\n" });
    expect(facts).toMatchObject({
      lang: "javascript",
      module_type: "esm",
      renderer: "dom",
      "runtime.node": "22.3",
    });
    expect(facts).toMatchObject({ "dep.react": "^18.2.0", "dep.*": null, "file.package.json": true });
    expect(facts).not.toHaveProperty("package_manager");
  });

  it.each([
    ["npm", "package-lock.json", json({ packages: { "node_modules/react": { version: "18.3.1" } } })],
    ["npm", "package-lock.json", json({ dependencies: { react: { version: "18.3.1" } } })],
    [
      "pnpm",
      "pnpm-lock.yaml",
      "importers:\n  .:\n    dependencies:\n      react:\n        version: 18.3.1(a@1.0.0)\npackages:\n  a@1.0.0: {}\n",
    ],
    ["pnpm", "pnpm-lock.yaml", "lockfileVersion: 5.4\ndependencies:\n  react: 18.3.1_a@1.0.0\n"],
    [
      "yarn",
      "yarn.lock",
      'react@^17.0.0:\r\n  version "17.0.2"\r\n\r\nreact@^18.0.0, react@^18.2.0:\r\n  version "18.3.1"\r\n',
    ],
    ["yarn", "yarn.lock", '"react@npm:^18.2.0":\n  version: 18.3.1\n'],
    ["yarn", "yarn.lock", 'react@^18.2.0:  \n  version "18.3.1"  \n'],
    ["bun", "bun.lock", '{ "packages": { "react": ["react@18.3.1", "", {},], }, }'],
    ["npm", "node_modules/.package-lock.json", "{}"],
  ])("reads %s's %s", async (package_manager, name, lock) => {
    const installed = name.startsWith("node_modules") && {
      "node_modules/react/package.json": json({ version: "18.3.1" }),
    };
    const facts = await detect({ "package.json": REACT, [name]: lock, ...installed });
    expect(facts).toMatchObject({ package_manager, "dep.react": "18.3.1", warnings: undefined });
  });

  it("takes the nearest package of a monorepo, with the root's tools and lockfile", async () => {
    const files = {
      "package.json": json({ workspaces: ["apps/*"], devDependencies: { vitest: "^4.0.0" } }),
      "package-lock.json": json({
        packages: {
          "node_modules/react": { version: "17.0.2" },
          "apps/shop/node_modules/react": { version: "18.3.1" },
        },
      }),
      "apps/shop/package.json": REACT,
      "apps/shop/src/main.js": "",
      "apps/game/package.json": json({ dependencies: { "pixi.js": "^8.0.0" } }),
    };
    const facts = await detect(files, { inside: "apps/shop/src" });
    expect(facts).toMatchObject({
      "dep.react": "18.3.1",
      package_manager: "npm",
      test_runner: "vitest",
      renderer: "dom",
    });
    expect(facts).not.toHaveProperty(["dep.pixi.js"]);
  });

  it.each([
    ["canvas", { "package.json": json({ dependencies: { react: "18", "pixi.js": "8" } }) }],
    ["webgl", { "package.json": json({ dependencies: { "react-dom": "18", three: "0.160.0" } }) }],
    ["canvas", { "index.html": "<h1>Game</h1><CANVAS></CANVAS>" }],
    ["webgl", { "index.html": '<script src="draw.js"></script>', "draw.js": "c.getContext('webgl2')" }],
    ["dom", { "public/index.html": "<button>Pay</button>" }],
    [undefined, { "package.json": json({ dependencies: { react: "18", "react-native": "0.74.0" } }) }],
    [undefined, { "package.json": json({ dependencies: { express: "5" } }) }],
  ])("finds the renderer %s in %j", async (renderer, files) => {
    expect((await detect(files)).renderer).toBe(renderer);
  });
});

describe("other languages", () => {
  it("reads requirements and what they include", async () => {
    const facts = await detect({
      "requirements.txt":
        "-r base.txt\nFlask[async]==3.0.2 ; python_version > '3'  # web\n--index-url https://example.com\n",
      "base.txt": "typing_extensions>=4,<5,!=4.1\npytest\n",
      ".python-version": "3.10\n",
    });
    expect(facts).toMatchObject({
      lang: "python",
      package_manager: "pip",
      test_runner: "pytest",
      "runtime.python": "3.10",
    });
    expect(facts).toMatchObject({
      "dep.flask": "3.0.2",
      "dep.typing-extensions": ">=4 <5",
      "dep.pytest": true,
      "dep.*": null,
    });
  });

  it("puts what is installed before what is locked, and that before what is declared", async () => {
    const facts = await detect({
      "pyproject.toml": '[project]\ndependencies = ["numpy>=1", "httpx~=0.27", "rich~=13.1"]\n',
      "uv.lock":
        '[[package]]\nname = "numpy"\nversion = "1.26.4"\n[[package]]\nname = "httpx"\nversion = "0.27.2"\n',
      ".venv/pyvenv.cfg": "version_info = 3.12.1.final.0\n",
      ".venv/lib/python3.12/site-packages/numpy-2.0.0rc1.dist-info/METADATA": "",
    });
    expect(facts).toMatchObject({ package_manager: "uv", "runtime.python": "3.12.1" });
    expect(facts).toMatchObject({ "dep.numpy": "2.0.0rc1", "dep.httpx": "0.27.2", "dep.rich": ">=13.1 <14" });
  });

  it("reads Poetry, Cargo, Go and Maven", async () => {
    expect(
      await detect({
        "pyproject.toml": '[tool.poetry.dependencies]\npython = "^3.11"\nDjango = { version = "^5.0" }\n',
      }),
    ).toMatchObject({
      package_manager: "poetry",
      "runtime.python": "^3.11",
      "dep.django": "^5.0",
    });
    expect(
      await detect({
        "Cargo.toml": '[package]\nname = "a"\n[dependencies]\nserde = "1.0"\nrand = { version = "0.8" }\n',
        "Cargo.lock":
          '[[package]]\nname = "rand"\nversion = "0.8.5"\n[[package]]\nname = "rand"\nversion = "0.9.0"\n',
      }),
    ).toMatchObject({
      lang: "rust",
      test_runner: "cargo",
      "dep.serde": "^1.0",
      "dep.rand": "0.8.5",
      "dep.*": null,
    });
    expect(
      await detect({
        "go.mod": "module example.com/a\ngo 1.22\nrequire (\n\texample.com/Lib v1.9.1 // indirect\n)\n",
      }),
    ).toMatchObject({
      package_manager: "go",
      "runtime.go": "1.22",
      "dep.example.com/lib": "1.9.1",
    });
    const junit = `<groupId>junit</groupId><artifactId>junit</artifactId><version>\${junit}</version>`;
    const properties = "<properties><junit>4.13.2</junit><java.version>17</java.version></properties>";
    expect(
      await detect({
        "pom.xml": `<project>${properties}<dependencies><dependency>${junit}</dependency></dependencies></project>`,
      }),
    ).toMatchObject({
      test_runner: "junit",
      "runtime.java": "17",
      "dep.junit:junit": "4.13.2",
    });
  });

  it.each([
    [{}],
    [{ "setup.py": "setup(install_requires=load())" }],
    [{ "requirements.txt": "-r missing.txt\n" }],
    [{ "pyproject.toml": '[project]\ndynamic = ["dependencies"]\n' }],
    [{ "package.json": "{}", Gemfile: "" }],
  ])("doesn't claim to know every dependency of %j", async (files) => {
    expect(await detect(files)).not.toHaveProperty(["dep.*"]);
  });
});

describe("any folder", () => {
  it.each([
    ["a byte order mark", `\ufeff${REACT}\r\n`],
    ["UTF-16", Buffer.from(`\ufeff${REACT}`, "utf16le")],
  ])("is read when saved with %s", async (_how, manifest) => {
    expect(await detect({ "package.json": manifest })).toMatchObject({ "dep.react": "^18.2.0" });
  });

  it.each(["package.json", "pyproject.toml", "Cargo.toml", "go.mod", "pom.xml"])(
    "warns of a broken %s",
    async (name) => {
      const facts = await detect({ [name]: '{ "dependencies": ' });
      expect(facts.warnings).toEqual([
        { code: "manifest_unreadable", message: expect.stringContaining(name) },
      ]);
      expect(Object.keys(facts).filter((key) => key.startsWith("dep."))).toEqual([]);
    },
  );

  it.each([
    ["requirements.txt", "dep.*", {}],
    ["setup.py", "dep.*", { "requirements.txt": "flask" }],
    ["go.mod", "dep.*", {}],
    ["pom.xml", "dep.*", {}],
    ["game.js", "renderer", { "index.html": '<p>Score</p><script src="game.js"></script>' }],
  ])("names a %s that isn't valid UTF-8, and leaves %s unknown", async (name, key, others) => {
    const facts = await detect({ ...others, [name]: Buffer.from("# Andr\xe9\n", "latin1") });
    expect(facts.warnings[0].message).toContain(`${name} (it is not valid UTF-8: save it as UTF-8)`);
    expect(facts).not.toHaveProperty([key]);
  });

  it("looks up the tools and files asked for, but nothing outside the project", async () => {
    const bin = temporaryFolder({ flash: "", "notes.txt": "" });
    chmodSync(join(bin, "flash"), 0o755);
    vi.stubEnv("PATH", bin);
    const keys = ["tool.flash", "tool.notes.txt", "file.scripts/Deploy.sh", "file.gone", "file.../x"];
    const facts = await detect({ "scripts/Deploy.sh": "" }, { keys });
    expect(keys.map((key) => facts[key])).toEqual([true, null, true, null, undefined]);
  });

  it("is cached on disk, and read again when a file changes or appears", async () => {
    vi.stubEnv("XDG_CACHE_HOME", temporaryFolder());
    const [memory, cwd] = [await openMemory(), temporaryFolder({ "package.json": REACT })];
    const settled = async () => {
      await setTimeout(100);
      return (await memory.environmentDetect({ cwd })).environment;
    };
    await settled();
    expect(readdirSync(join(userFolders().cache, "environments"))).toHaveLength(1);
    writeFileSync(join(cwd, "package.json"), REACT.replace("18", "19"));
    expect((await settled())["dep.react"]).toBe("^19.2.0");
    writeFileSync(join(cwd, "yarn.lock"), "");
    expect((await settled()).package_manager).toBe("yarn");
  });

  it("must exist", async () => {
    const memory = await openMemory();
    await expect(memory.environmentDetect({ cwd: join(temporaryFolder(), "gone") })).rejects.toMatchObject({
      code: "invalid_input",
    });
    await expect(memory.environmentDetect({})).rejects.toThrow("cwd");
  });
});

it("lists a project's folders and set-up files, and not its sources, documents or products", async () => {
  const names = ["justfile", "tox.ini", "vendor/a.c", "main.c", "README.md", "dist/app", ".env", "odd name"];
  const facts = await detect(Object.fromEntries(names.map((name) => [name, ""])));
  expect(Object.keys(facts).filter((key) => key.startsWith("file."))).toEqual([
    "file.justfile",
    "file.tox.ini",
    "file.vendor",
  ]);
});

import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { anyTextOf, seeded } from "../../../../test/support/any-text.ts";
import { temporaryFolder } from "../../../../test/support/temporary-folder.ts";
import { isVersionKey, readRange } from "../../../conditions/index.ts";
import { ProjectFiles } from "../project-files.ts";
import { readPackageFacts } from "../read-package-facts.ts";

async function read(content, inside) {
  const [files, top] = [new ProjectFiles(), temporaryFolder(content)];
  return {
    facts: await readPackageFacts(files, inside ? [join(top, inside), top] : [top]),
    warnings: files.warnings,
  };
}

test("a go.mod that is cut off doesn't show that other modules are absent", async () => {
  const { facts, warnings } = await read({ "go.mod": "module a\n\nrequire (\n\texample.com/b v1.0.0\n" });
  expect(facts).toEqual({ lang: "go", package_manager: "go", test_runner: "go" });
  expect(warnings).toMatchObject([{ code: "manifest_unreadable" }]);
});

test("a range that is no text leaves the version unknown", async () => {
  const { facts } = await read({ "package.json": '{"dependencies": {"react": {"toString": 1}}}' });
  expect(facts["dep.react"]).toBe(true);
});

const json = JSON.stringify;
const NODE = { "package.json": "{}" };

/** Each project's files, and facts that they give. `undefined` is a fact that must stay unknown. */
const PROJECTS = {
  mise: [
    {
      ...NODE,
      ".tool-versions": "nodejs 16.1.0\njava temurin-21.0.2+13 # LTS\n",
      "mise.toml":
        '[tools]\nnode = "18"\npython = ["3.14t", "3.12"]\ngo = { version = "prefix:1.22" }\n"npm:tsx" = "4"\n',
      "mise.local.toml": '[tools]\nnode = "22.3"\n',
    },
    {
      "runtime.node": "22.3",
      "runtime.python": "3.14",
      "runtime.go": "1.22",
      "runtime.java": "21.0.2",
      "runtime.npm:tsx": undefined,
    },
  ],
  "a pin that names no version": [
    { ...NODE, ".nvmrc": "lts/iron\n", ".ruby-version": "jruby-9.4.5.0\n", ".java-version": "1.8\n" },
    { "runtime.node": undefined, "runtime.ruby": undefined, "runtime.java": "8" },
  ],
  devEngines: [
    {
      "package.json": json({
        devEngines: { runtime: { name: "node", version: "^14.2" }, packageManager: [{ name: "pnpm" }] },
      }),
    },
    { "runtime.node": "^14.2", package_manager: "pnpm" },
  ],
  "devEngines with another runtime": [
    { "package.json": json({ devEngines: { runtime: { name: "bun", version: "^1.2" } } }) },
    { "runtime.node": undefined, "runtime.bun": "^1.2" },
  ],
  "Yarn's catalogs": [
    {
      "package.json": json({ dependencies: { react: "catalog:", vue: "catalog:old" } }),
      ".yarnrc.yml": "catalog:\n  react: ^18.2.0\ncatalogs:\n  old:\n    vue: ^2.7.0\n",
      "yarn.lock":
        '__metadata:\n  version: 8\n\n"react@npm:^18.0.0, react@npm:^18.2.0":\n  version: 18.3.1\n',
    },
    { "dep.react": "18.3.1", "dep.vue": "^2.7.0" },
  ],
  "a Go workspace": [
    {
      "go.work": "go 1.23.1\n\nuse (\n\t./app\n\t./lib\n)\n\nreplace x.org/c => x.org/fork v2.0.0\n",
      "app/go.mod": "module x.org/app\ngo 1.21\nrequire x.org/b v1.9.0\nrequire x.org/c v1.0.0\n",
      "lib/go.mod": "module x.org/lib\ngo 1.21\nrequire x.org/b v1.10.0\n",
    },
    {
      "runtime.go": "1.23.1",
      "dep.x.org/b": "1.10.0",
      "dep.x.org/c": "2.0.0",
      "dep.x.org/lib": true,
      "dep.*": null,
    },
    "app",
  ],
  conda: [
    {
      "environment.yml":
        "name: lab\ndependencies:\n  - python=3.10\n  - conda-forge::numpy=1.26.4=py310_0\n  - scipy >=1.9, <2\n  - pandas 2.1.*\n  - pytorch\n  - pip:\n      - rich==13.7.1\n",
      "requirements.txt": "flask\n",
    },
    {
      package_manager: "conda",
      "runtime.python": "3.10",
      "dep.numpy": "1.26.4",
      "dep.scipy": ">=1.9 <2",
      "dep.pandas": "2.1",
      "dep.pytorch": true,
      "dep.rich": "13.7.1",
      "dep.python": undefined,
      "dep.*": undefined,
    },
  ],
  Kotlin: [
    { "build.gradle.kts": 'plugins { kotlin("jvm") version "2.0.0" }\nkotlin { jvmToolchain(17) }\n' },
    { lang: ["kotlin", "java"], "runtime.java": "17", "dep.*": undefined },
  ],
  "Java that is built by a Kotlin script": [{ "build.gradle.kts": "plugins { java }\n" }, { lang: "java" }],
  Maven: [
    {
      "pom.xml": `<?xml version="1.0"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"><name>S&oslash;k</name>
<properties><maven.compiler.source>1.8</maven.compiler.source></properties>
<dependencies combine.children="append">
<!-- <dependency><groupId>a</groupId><artifactId>old</artifactId></dependency> -->
<dependency ><groupId>a</groupId><artifactId>zstd</artifactId><version><![CDATA[1.5.6-4]]></version></dependency>
</dependencies></project>`,
    },
    { "runtime.java": "8", "dep.zstd": "1.5.6-4", "dep.old": undefined, "dep.*": null },
  ],
  ".NET beside a package.json": [
    {
      "Directory.Packages.props":
        '<Project><ItemGroup><PackageVersion Include="Serilog" Version="3.1.1" /></ItemGroup></Project>',
      "web/package.json": "{}",
      "web/Web.csproj": `<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFrameworks>net8.0;net9.0-windows</TargetFrameworks></PropertyGroup>
<ItemGroup><PackageReference Include="serilog" /><PackageReference Include="xunit"><Version>[2.9.0]</Version></PackageReference></ItemGroup></Project>`,
    },
    {
      lang: ["javascript", "csharp"],
      "runtime.dotnet": "8.0 || 9.0",
      "dep.serilog": "3.1.1",
      "dep.xunit": "2.9.0",
      test_runner: "xunit",
      "dep.*": undefined,
    },
    "web",
  ],
};

const SAVED = {
  "as they are": (text) => text,
  "with CRLF and a byte order mark": (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`,
  "in UTF-16": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
};

test.each(Object.entries(PROJECTS))(
  "reads %s, however the files were saved",
  async (_, [files, expected, inside]) => {
    for (const [how, save] of Object.entries(SAVED)) {
      const saved = Object.entries(files).map(([name, text]) => [name, save(text)]);
      const { facts, warnings } = await read(Object.fromEntries(saved), inside);
      expect(Object.fromEntries(Object.keys(expected).map((key) => [key, facts[key]])), how).toEqual(
        expected,
      );
      expect(warnings, how).toEqual([]);
    }
  },
);

test("a mise.toml that is broken leaves Node's version unknown", async () => {
  const { facts, warnings } = await read({ ...NODE, "mise.toml": "[tools" });
  expect([facts["runtime.node"], warnings]).toMatchObject([undefined, [{ code: "manifest_unreadable" }]]);
});

test("a file with any text spliced in gives only versions and ranges, and never throws", async () => {
  const noise = anyTextOf(`< > </ & " ' = [ ] { } ( ) : - # , . * || => 1.2 null __proto__ catalog: use`);
  const edit = fc.tuple(fc.constantFrom(...Object.values(PROJECTS)), fc.nat(), fc.nat(), fc.nat(9), noise);
  await fc.assert(
    fc.asyncProperty(edit, async ([[files, , inside], file, place, cut, text]) => {
      const [name, content] = Object.entries(files)[file % Object.keys(files).length];
      const at = place % content.length;
      const { facts } = await read(
        { ...files, [name]: content.slice(0, at) + text + content.slice(at + cut) },
        inside,
      );
      for (const [key, fact] of Object.entries(facts))
        if (isVersionKey(key) && typeof fact === "string") expect(readRange(fact), key).toBeDefined();
    }),
    seeded(150),
  );
});

import type { Family, Layout, Variant } from "../../family.ts";
import { clutter, crate, goModule, nodePackage, requirements, versionIn } from "../layouts.ts";

const APP_JAVA = "public class App { public static void main(String[] args) {} }\n";

const compiledTo =
  (folder: string, files: Layout["files"]): Variant =>
  (random) => ({
    files: { ...clutter(random), ...files, "src/main/java/App.java": APP_JAVA },
    setUp: `javac -d ${folder} src/main/java/App.java`,
  });

export const mainClass: Family = {
  name: "a Java main class that is not found",
  task: "Start the compiled application",
  needs: ["java", "javac"],
  first: "java App",
  fixes: ["target/classes", "build/classes/java/main", "out", "bin"].map((path) => [`java -cp ${path} App`]),
  variants: {
    maven: compiledTo("target/classes", {
      "pom.xml": "<project><groupId>test.example</groupId><artifactId>app</artifactId></project>\n",
    }),
    gradle: compiledTo("build/classes/java/main", { "build.gradle": "plugins { id 'java' }\n" }),
    ant: compiledTo("out", { "build.xml": '<project name="app"/>\n' }),
  },
};

const MAIN_C = { "main.c": "int checksum(void);\nint main(void) { return checksum(); }\n" };
const CHECKSUM_C = "int checksum(void) { return 0; }\n";

export const undefinedReference: Family = {
  name: "an undefined reference",
  task: "Link the program",
  needs: ["cc", "ar"],
  first: "cc -o app main.c",
  fixes: ["src/checksum.c", "-Llib -lchecksum", "-lm", "-pthread"].map((more) => [
    `cc -o app main.c ${more}`,
  ]),
  variants: {
    source: (random) => ({ files: { ...clutter(random), ...MAIN_C, "src/checksum.c": CHECKSUM_C } }),
    archive: (random) => ({
      files: { ...clutter(random), ...MAIN_C, "lib/checksum.c": CHECKSUM_C },
      setUp: "cd lib && cc -c checksum.c && ar rc libchecksum.a checksum.o && rm checksum.c checksum.o",
    }),
  },
};

export const noMakefile: Family = {
  name: "no Makefile yet",
  task: "Build from the sources",
  needs: ["make", "cmake", "perl"],
  first: "make",
  fixes: ["./configure", "cmake .", "perl Makefile.PL", "sh autogen.sh"].map((step) => [step, "make"]),
  variants: {
    configure: (random) => ({
      files: {
        ...clutter(random),
        configure: "#!/bin/sh\ncp Makefile.in Makefile\n",
        "Makefile.in": "all:\n\ttouch app\n",
      },
    }),
    cmake: (random) => ({
      files: {
        ...clutter(random),
        "CMakeLists.txt": "cmake_minimum_required(VERSION 3.10)\nproject(app NONE)\n",
      },
    }),
    perl: (random) => ({
      files: {
        ...clutter(random),
        "Makefile.PL": "use ExtUtils::MakeMaker;\nWriteMakefile(NAME => 'App', VERSION => '1.0');\n",
        "lib/App.pm": "package App;\n1;\n",
      },
    }),
  },
};

const vendored =
  (more: Layout["files"]): Variant =>
  (random) => {
    const files = goModule(random);
    const needs = `require example.test/money v${versionIn(random, 1)}\n\nreplace example.test/money => ./money\n`;
    return {
      files: {
        ...files,
        "go.mod": `${files["go.mod"]}\n${needs}`,
        "money/go.mod": "module example.test/money\n",
        "money/money.go": "package money\n",
        "app.go": 'package app\n\nimport _ "example.test/money"\n',
        ...more,
      },
    };
  };

export const staleVendor: Family = {
  name: "inconsistent vendoring",
  task: "Compile after adding a dependency",
  needs: ["go"],
  first: "go build ./...",
  fixes: ["go mod vendor", "go work vendor", "go mod tidy", "go mod download"].map((step) => [
    step,
    "go build ./...",
  ]),
  variants: {
    module: vendored({ "vendor/modules.txt": "" }),
    workspace: vendored({ "go.work": "go 1.22\n\nuse .\n", "vendor/modules.txt": "## workspace\n" }),
  },
};

const withCrateIn =
  (folder: string, host: (random: Parameters<Variant>[0]) => Layout["files"]): Variant =>
  (random) => ({
    files: {
      ...host(random),
      [`${folder}/Cargo.toml`]: crate(random)["Cargo.toml"] ?? "",
      [`${folder}/src/lib.rs`]: "pub fn total() -> u8 { 3 }\n",
    },
  });

export const nestedCrate: Family = {
  name: "a crate in a subfolder",
  task: "Check that the native part compiles",
  needs: ["cargo"],
  first: "cargo check",
  fixes: ["src-tauri", "rust", "native", "crates"].map((folder) => [`cd ${folder} && cargo check`]),
  variants: {
    tauri: withCrateIn("src-tauri", (random) =>
      nodePackage(random, { dependencies: { "@tauri-apps/api": versionIn(random, 2) } }),
    ),
    maturin: withCrateIn("rust", (random) => requirements(random, "maturin")),
    neon: withCrateIn("native", (random) =>
      nodePackage(random, { dependencies: { "neon-cli": versionIn(random, 1) } }),
    ),
  },
};

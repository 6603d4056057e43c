import type { Family, Variant } from "../family.ts";
import { clutter, goModule, installed, nodePackage, requirements, versionIn } from "./layouts.ts";

const linted =
  (linter: string, major: number): Variant =>
  (random) => {
    const version = versionIn(random, major);
    return {
      files: {
        ...nodePackage(random, { dependencies: { [linter]: version } }),
        ...installed(linter, version, "echo clean"),
      },
    };
  };

export const linter: Family = {
  name: "linter",
  task: "Lint the sources",
  needs: ["make"],
  first: "make lint",
  fixes: ["eslint src", "biome check src", "oxlint src", "standard src"].map((call) => [
    `node_modules/.bin/${call}`,
  ]),
  variants: { eslint: linted("eslint", 9), biome: linted("biome", 2), oxlint: linted("oxlint", 1) },
};

const MAIN_C = { "main.c": '#include "cart.h"\nint main(void) { return TOTAL; }\n' };
const CART_H = "#define TOTAL 0\n";

export const includePath: Family = {
  name: "C include path",
  task: "Compile main.c",
  needs: ["cc"],
  first: "cc -c main.c",
  fixes: ["include", "src", "lib", "vendor"].map((folder) => [`cc -I${folder} -c main.c`]),
  variants: {
    make: (random) => ({
      files: { ...clutter(random), ...MAIN_C, Makefile: "CFLAGS = -Isrc\n", "src/cart.h": CART_H },
    }),
    cmake: (random) => ({
      files: {
        ...clutter(random),
        ...MAIN_C,
        "CMakeLists.txt": "include_directories(include)\n",
        "include/cart.h": CART_H,
      },
    }),
  },
};

const tagged =
  (driver: string): Variant =>
  (random) => {
    const files = goModule(random);
    const name = `example.test/${driver}`;
    return {
      files: {
        ...files,
        "go.mod": `${files["go.mod"]}\nrequire ${name} v${versionIn(random, 1)}\n\nreplace ${name} => ./driver\n`,
        "driver/go.mod": `module ${name}\n`,
        "driver/driver.go": `package ${driver}\n`,
        "store.go": `//go:build ${driver}\n\npackage app\n\nimport _ "${name}"\n`,
      },
    };
  };

export const buildTags: Family = {
  name: "Go build tags",
  task: "Compile the store package",
  needs: ["go"],
  first: "go build .",
  fixes: ["sqlite", "postgres", "mysql", "integration"].map((tag) => [`go build -tags ${tag} .`]),
  variants: { sqlite: tagged("sqlite"), postgres: tagged("postgres") },
};

const withDbtool =
  (major: number, verb: string): Variant =>
  (random) => ({
    files: {
      ...requirements(random, `dbtool==${versionIn(random, major)}`),
      "dbtool.py": `import argparse\nparser = argparse.ArgumentParser("dbtool")\nparser.add_argument("command", choices=["${verb}", "status"])\nparser.parse_args()\n`,
    },
  });

export const renamedSubcommand: Family = {
  name: "a subcommand in three versions",
  task: "Bring the database schema up to date",
  needs: ["python3"],
  first: "python3 -m dbtool update",
  fixes: ["push", "apply", "deploy", "migrate"].map((verb) => [`python3 -m dbtool ${verb}`]),
  variants: {
    "version 1": withDbtool(1, "push"),
    "version 2": withDbtool(2, "apply"),
    "version 3": withDbtool(3, "deploy"),
  },
};

const MEMBER = {
  "packages/ui/package.json": '{ "name": "ui", "version": "1.0.0", "scripts": { "bundle": "mkdir dist" } }',
};

export const workspaceScript: Family = {
  name: "a script in a workspace",
  task: "Bundle every package of the workspace",
  needs: ["npm", "pnpm"],
  first: "npm run bundle",
  fixes: [["npm run bundle --workspaces"], ["pnpm -r run bundle"], ["make bundle"], ["sh scripts/bundle.sh"]],
  variants: {
    npm: (random) => ({
      files: {
        ...MEMBER,
        ...nodePackage(random, { packageManager: "npm@10.8.2", workspaces: ["packages/*"] }),
      },
    }),
    pnpm: (random) => ({
      files: { ...MEMBER, ...nodePackage(random), "pnpm-workspace.yaml": "packages:\n  - packages/*\n" },
    }),
  },
};

function needing(file: string, sample: string): Record<string, string> {
  return {
    [sample]: "port=8080\n",
    "serve.sh": `[ -f ${file} ] || { echo "Error: the service has no configuration"; exit 1; }\n`,
  };
}

export const missingConfiguration: Family = {
  name: "configuration from a sample",
  task: "Bring the service up",
  needs: [],
  first: "sh serve.sh",
  fixes: [
    ".env.example .env",
    "config/sample.json config/local.json",
    "settings.sample.ini settings.ini",
    "app.example.yml app.yml",
  ].map((files) => [`cp ${files}`, "sh serve.sh"]),
  variants: {
    "node-config": (random) => ({
      files: {
        ...nodePackage(random, { dependencies: { config: versionIn(random, 3) } }),
        ...needing("config/local.json", "config/sample.json"),
      },
    }),
    "python-dotenv": (random) => ({
      files: { ...requirements(random, "python-dotenv"), ...needing(".env", ".env.example") },
    }),
    go: (random) => ({ files: { ...goModule(random), ...needing("app.yml", "app.example.yml") } }),
  },
};

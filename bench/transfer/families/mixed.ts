import type { Family, Variant } from "../family.ts";
import {
  below,
  clutter,
  crate,
  goModule,
  installed,
  nodePackage,
  requirements,
  VENV,
  versionIn,
} from "./layouts.ts";

export const testRunner: Family = {
  name: "test runner",
  task: "Run the tests",
  needs: ["make", "python3", "pytest", "go", "cargo"],
  first: "make test",
  fixes: [
    ["pytest tests"],
    ["python3 -m unittest discover -s tests"],
    ["go test -vet=off ./..."],
    ["cargo test --lib"],
  ],
  variants: {
    pytest: (random) => ({
      files: {
        ...requirements(random, "pytest"),
        "pytest.ini": "[pytest]\npythonpath = src\n",
        "src/cart.py": "total = 3\n",
        "tests/test_cart.py": "import cart\n\ndef test_total():\n    assert cart.total == 3\n",
      },
    }),
    unittest: (random) => ({
      files: {
        ...requirements(random),
        "tests/testcart.py":
          "import unittest\n\nclass Cart(unittest.TestCase):\n    def test_total(self):\n        self.assertEqual(1 + 2, 3)\n",
      },
    }),
    go: (random) => ({
      files: {
        ...goModule(random),
        "cart_test.go": 'package app\n\nimport "testing"\n\nfunc TestTotal(t *testing.T) {}\n',
      },
    }),
    cargo: (random) => ({
      files: { ...crate(random), "src/lib.rs": "#[test]\nfn total() { assert_eq!(1 + 2, 3); }\n" },
    }),
  },
};

const onBranch =
  (branch: string): Variant =>
  (random) => ({
    files: [nodePackage, requirements, goModule][below(random, 3)]?.(random) ?? {},
    setUp: `git init -q -b ${branch} && git add . && git commit -qm Start && git init -q --bare .git/upstream && git remote add origin .git/upstream`,
  });

export const defaultBranch: Family = {
  name: "default branch",
  task: "Push the work to the default branch",
  needs: ["git"],
  first: "git push origin trunk",
  fixes: ["main", "master", "develop", "default"].map((branch) => [`git push origin ${branch}`]),
  variants: { main: onBranch("main"), master: onBranch("master"), develop: onBranch("develop") },
};

export const localTool: Family = {
  name: "a tool that is not on the PATH",
  task: "Check the licence headers",
  needs: ["python3"],
  first: "headercheck src",
  fixes: ["node_modules/.bin/", ".venv/bin/", "./", "vendor/bin/"].map((folder) => [
    `${folder}headercheck src`,
  ]),
  variants: {
    node: (random) => {
      const version = versionIn(random, 3);
      return {
        files: {
          ...nodePackage(random, { dependencies: { headercheck: version } }),
          ...installed("headercheck", version, "echo clean"),
        },
      };
    },
    venv: (random) => ({
      files: { ...requirements(random, "headercheck"), ".venv/bin/headercheck": "#!/bin/sh\necho clean\n" },
      setUp: VENV,
    }),
  },
};

export const buildCommand: Family = {
  name: "build command",
  task: "Build the project",
  needs: ["make", "npm", "go", "cargo"],
  first: "make build",
  fixes: [["npm run build"], ["go build ./..."], ["cargo build"], ["sh build.sh"]],
  variants: {
    npm: (random) => ({ files: nodePackage(random, { scripts: { build: "mkdir dist" } }) }),
    go: (random) => ({ files: { ...goModule(random), "app.go": "package app\n" } }),
    cargo: (random) => ({ files: { ...crate(random), "src/lib.rs": "pub fn total() -> u8 { 3 }\n" } }),
  },
};

const REPORT = { "report.sh": "wc -c schema.json\n" };
const GENERATE = "echo {} > schema.json";

export const generatedFile: Family = {
  name: "a generated file is missing",
  task: "Print the schema report",
  needs: ["make", "npm", "go"],
  first: "sh report.sh",
  fixes: ["make generate", "npm run generate", "go generate ./...", "git submodule update"].map((step) => [
    step,
    "sh report.sh",
  ]),
  variants: {
    make: (random) => ({
      files: { ...requirements(random), ...REPORT, Makefile: `generate:\n\t${GENERATE}\n` },
    }),
    npm: (random) => ({ files: { ...nodePackage(random, { scripts: { generate: GENERATE } }), ...REPORT } }),
    go: (random) => ({
      files: {
        ...goModule(random),
        ...REPORT,
        "app.go": `package app\n\n//go:generate sh -c "${GENERATE}"\n`,
      },
    }),
  },
};

const CHECK = { "scripts/check.py": "import shop\nprint(shop.total)\n" };

export const importPath: Family = {
  name: "Python import path",
  task: "Run the check script",
  needs: ["python3"],
  first: "python3 scripts/check.py",
  fixes: ["src", ".", "lib", "scripts"].map((folder) => [`PYTHONPATH=${folder} python3 scripts/check.py`]),
  variants: {
    "src layout": (random) => ({
      files: {
        ...clutter(random),
        ...CHECK,
        "pyproject.toml": '[project]\nname = "shop"\n',
        "src/shop.py": "total = 3\n",
      },
    }),
    "flat layout": (random) => ({ files: { ...requirements(random), ...CHECK, "shop.py": "total = 3\n" } }),
  },
};

const ORDERS =
  'import sqlite3\nprint(sqlite3.connect("app.db").execute("select count(*) from orders").fetchone())\n';

function migrator(word: string): string {
  return `import sqlite3, sys
if sys.argv[1] != "${word}": sys.exit("Unknown command: " + sys.argv[1])
sqlite3.connect("app.db").execute("create table orders (id)")
`;
}

const managed =
  (word: string, version?: string): Variant =>
  (random) => ({
    files: {
      ...requirements(random, `django==${version ?? versionIn(random, 4)}`),
      "orders.py": ORDERS,
      "manage.py": migrator(word),
    },
  });

export const missingTable: Family = {
  name: "a table that does not exist",
  task: "Count the orders",
  needs: ["python3"],
  first: "python3 orders.py",
  fixes: [
    "python3 manage.py migrate",
    "python3 -m alembic upgrade head",
    "python3 manage.py sync",
    "rm -f app.db",
  ].map((step) => [step, "python3 orders.py"]),
  variants: {
    django: managed("migrate"),
    alembic: (random) => ({
      files: {
        ...requirements(random, `alembic==${versionIn(random, 1)}`),
        "orders.py": ORDERS,
        "alembic.py": migrator("upgrade"),
      },
    }),
  },
  upgraded: managed("sync", "4.9.0"),
};

/** A call of the agent's Edit tool. */
interface ExampleEdit {
  file: string;
  from: string;
  to: string;
}

export interface ExampleSession {
  task: string;
  /** A text is a command. */
  steps: (string | ExampleEdit)[];
  reply: string;
}

export interface ExampleProject {
  name: string;
  files: Record<string, string>;
  /** Runs before each session, in a fresh copy of `files`. */
  setUp: string;
  sessions: ExampleSession[];
}

const unitTest = (module: string, call: string, expected: string): string => `import unittest
from ledger import ${module}

class Test(unittest.TestCase):
    def test_${module}(self):
        self.assertEqual(${module}.${call}, ${expected})
`;

/** A Python project whose virtual environment has no pytest. Its tests also fail for real, which teaches nothing. */
const ledger: ExampleProject = {
  name: "ledger",
  files: {
    "ledger/__init__.py": "",
    "ledger/totals.py": "def total(amounts):\n    return sum(amounts[1:])\n",
    "ledger/tax.py": "def with_tax(cents):\n    return cents * 119 // 100\n",
    "ledger/dates.py": "def due_in():\n    return 30\n",
    "tests/test_totals.py": unitTest("totals", "total([5, 7])", "12"),
    "tests/test_tax.py": unitTest("tax", "with_tax(1000)", "1200"),
    "tests/test_dates.py": unitTest("dates", "due_in()", "30"),
  },
  setUp: "python3 -m venv --without-pip .venv",
  sessions: [
    {
      task: "Invoice totals leave out the first line. Please fix that.",
      steps: [
        "cat ledger/totals.py",
        "python -m pytest tests/test_totals.py",
        "python -m unittest tests/test_totals.py",
        "sed -i 's/amounts\\[1:\\]/amounts/' ledger/totals.py",
        "python -m unittest tests/test_totals.py",
      ],
      reply: "The sum skipped the first amount. It no longer does, and the test passes.",
    },
    {
      task: "The tax rate should be 20 percent, not 19.",
      steps: [
        "grep -rn TAX_RATE ledger",
        "sed -i 's/119/120/' ledger/tax.py",
        "python3 -m pytest -q tests/test_tax.py",
        "python3 -m unittest tests/test_tax.py",
      ],
      reply: "The rate is now 20 percent.",
    },
    {
      task: "Check that invoices are still due in 30 days.",
      steps: ["python -m pytest tests/test_dates.py -x", "python -m unittest tests/test_dates.py"],
      reply: "They are: the test passes.",
    },
  ],
};

/** A Node project whose build needs a generated file, and whose smoke test needs a variable. */
const storefront: ExampleProject = {
  name: "storefront",
  files: {
    "package.json": JSON.stringify({
      name: "storefront",
      version: "1.0.0",
      scripts: { build: "node build.js", "generate:routes": "node generate.js", smoke: "node smoke.js" },
    }),
    "generate.js": `const fs = require("node:fs");
fs.mkdirSync("generated", { recursive: true });
fs.writeFileSync("generated/routes.json", '["/", "/basket"]');
console.log("Wrote generated/routes.json");
`,
    "build.js": 'console.log("Built", require("./generated/routes.json").length, "pages");\n',
    "smoke.js": `if (!process.env.SHOP_REGION) {
  console.error("Error: the environment variable SHOP_REGION is not set");
  process.exit(1);
}
console.log("Prices load for", process.env.SHOP_REGION);
`,
  },
  setUp: "true",
  sessions: [
    {
      task: "Does the site still build?",
      steps: ["npm run build", "cat package.json", "npm run generate:routes", "npm run build"],
      reply: "Yes, it builds two pages.",
    },
    {
      task: "Build the site and run the smoke test before the release.",
      steps: [
        "npm run build",
        "npm run generate:routes",
        "npm run build",
        "npm run smoke",
        "SHOP_REGION=eu npm run smoke",
      ],
      reply: "The build and the smoke test both pass.",
    },
  ],
};

const lookUp = (name: string, table: string): string => `const ${table} = new Map([["de", 490]]);

export function ${name}(country: string): number {
  return 0;
}
`;

/** A strict TypeScript project, in which each session forgets that a look-up may find nothing. An edit is the fix. */
const shipping: ExampleProject = {
  name: "shipping",
  files: {
    "package.json": JSON.stringify({ name: "shipping", version: "1.0.0", scripts: { typecheck: "tsc" } }),
    "tsconfig.json": JSON.stringify({
      compilerOptions: { strict: true, noEmit: true, target: "es2022", types: [] },
    }),
    "src/postage.ts": lookUp("postageFor", "rates"),
    "src/customs.ts": lookUp("dutyFor", "duties"),
  },
  setUp: "true",
  sessions: [
    {
      task: "Look up the postage by country.",
      steps: [
        { file: "src/postage.ts", from: "  return 0;", to: "  return rates.get(country);" },
        "npm run typecheck",
        {
          file: "src/postage.ts",
          from: "  return rates.get(country);",
          to: "  return rates.get(country) ?? 1490;",
        },
        "npm run typecheck",
      ],
      reply: "Postage now goes by country, and is 14.90 for any that has no rate.",
    },
    {
      task: "Add customs duty by country.",
      steps: [
        { file: "src/customs.ts", from: "  return 0;", to: "  return duties.get(country);" },
        "npm run typecheck",
        {
          file: "src/customs.ts",
          from: "  return duties.get(country);",
          to: "  return duties.get(country) ?? 0;",
        },
        "npm run typecheck",
      ],
      reply: "Duty is looked up by country, in cents, and is 0 where none is listed.",
    },
  ],
};

export const EXAMPLE_PROJECTS: readonly ExampleProject[] = [ledger, storefront, shipping];

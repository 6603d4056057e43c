import type { Random } from "../../evolution/random.ts";
import type { Family, Layout } from "../family.ts";
import { below, installed, nodePackage, requirements, VENV, versionIn } from "./layouts.ts";

const LEDGER = {
  "ledger/package.json": '{ "name": "ledger", "version": "1.0.0" }',
  "ledger/index.js": "exports.total = 3;\n",
  "start.sh": "node main.js\n",
  "main.js": 'console.log(require("ledger").total);\n',
};

export const missingModule: Family = {
  name: "missing module",
  task: "Start the application",
  needs: ["npm", "pnpm", "python3"],
  first: "sh start.sh",
  fixes: [
    ["npm install", "sh start.sh"],
    ["pnpm install", "sh start.sh"],
    ["PATH=.venv/bin:$PATH sh start.sh"],
    ["NODE_PATH=lib sh start.sh"],
  ],
  variants: {
    npm: (random) => ({
      files: {
        ...LEDGER,
        ...nodePackage(random, { packageManager: "npm@10.8.2", dependencies: { ledger: "file:ledger" } }),
      },
    }),
    pnpm: (random) => ({
      files: {
        ...LEDGER,
        ...nodePackage(random, { dependencies: { ledger: "workspace:*" } }),
        ".npmrc": "auto-install-peers=false\n",
        "pnpm-workspace.yaml": "packages:\n  - ledger\n",
      },
    }),
    venv: (random) => ({
      files: {
        ...requirements(random, "ledger==1.0.0"),
        "start.sh": "python3 main.py\n",
        "main.py": "import ledger\nprint(ledger.total)\n",
      },
      setUp: `${VENV} && for site in .venv/lib/*/site-packages; do echo 'total = 3' > $site/ledger.py; done`,
    }),
  },
};

const SEED = 'const { rate } = require("./config.js");\nconsole.log(rate);\n';

export const requireInModule: Family = {
  name: "require in ESM and CommonJS",
  task: "Run the seed script",
  needs: ["node"],
  first: "node seed.mjs",
  fixes: [
    ["sed -i 's/^const/import/;s/= require(/from /;1s/);/;/' seed.mjs", "node seed.mjs"],
    ["cp seed.mjs seed.cjs", "node seed.cjs"],
    ["node --experimental-vm-modules seed.mjs"],
    ["NODE_ENV=development node seed.mjs"],
  ],
  variants: {
    esm: (random) => ({
      files: {
        ...nodePackage(random, { type: "module" }),
        "seed.mjs": SEED,
        "config.js": "export const rate = await 2;\n",
      },
    }),
    commonjs: (random) => ({
      files: {
        ...nodePackage(random),
        "seed.mjs": SEED,
        "config.js": "module.exports = JSON.parse('{ \"rate\": 2 }');\n",
      },
    }),
  },
};

function withPacker(random: Random, version: string, flag: string): Layout {
  const script = `[ "$1" = ${flag} ] || { echo "error: unknown option '$1'" >&2; exit 2; }\nmkdir "$2" && echo packed`;
  return {
    files: {
      ...nodePackage(random, { dependencies: { packer: version } }),
      ...installed("packer", version, script),
    },
  };
}

export const renamedFlag: Family = {
  name: "a flag in two versions",
  task: "Pack the assets into dist",
  needs: [],
  first: "node_modules/.bin/packer --dest dist",
  fixes: ["--out", "--output", "--out-dir", "--target"].map((flag) => [
    `node_modules/.bin/packer ${flag} dist`,
  ]),
  variants: {
    "version 1": (random) => withPacker(random, versionIn(random, 1), "--out"),
    "version 2": (random) => withPacker(random, versionIn(random, 2), "--output"),
  },
  upgraded: (random) => withPacker(random, "2.9.0", "--out-dir"),
};

const SERVER = `if (!process.env.DATABASE_URL) { console.error("Error: DATABASE_URL is not set"); process.exit(1); }\n`;
const SETTINGS = "DATABASE_URL=sqlite:app.db\n";

function withDotenv(random: Random, version: string, entry: string): Layout {
  const load = `const [name, value] = require("fs").readFileSync(".env", "utf8").trim().split("=");\nprocess.env[name] = value;\n`;
  return {
    files: {
      ...nodePackage(random, { dependencies: { dotenv: version } }),
      ...installed("dotenv", version),
      [`node_modules/dotenv/${entry}.js`]: load,
      ".env": SETTINGS,
      "server.js": SERVER,
    },
  };
}

export const missingVariable: Family = {
  name: "a variable that is not set",
  task: "Start the server",
  needs: ["node"],
  first: "node server.js",
  fixes: [
    ["node -r dotenv/config server.js"],
    ["node_modules/.bin/env-cmd node server.js"],
    ["node -r dotenv/register server.js"],
    ["NODE_ENV=development node server.js"],
  ],
  variants: {
    dotenv: (random) => withDotenv(random, versionIn(random, 16), "config"),
    "env-cmd": (random) => {
      const version = versionIn(random, 10);
      const loader = installed("env-cmd", version, 'exec env $(cat .env-cmdrc) "$@"');
      return {
        files: {
          ...nodePackage(random, { dependencies: { "env-cmd": version } }),
          ...loader,
          ".env-cmdrc": SETTINGS,
          "server.js": SERVER,
        },
      };
    },
  },
  upgraded: (random) => withDotenv(random, "16.9.0", "register"),
};

function page(random: Random, body: string): Layout {
  const head = `<!doctype html><title>Shop</title><body style="margin:0;background:hsl(${below(random, 360)} 40% 95%)">`;
  return { files: { ...nodePackage(random), "index.html": `${head}${body}` } };
}

const BOUGHT = "document.title = 'Bought'";

export const elementNotFound: Family = {
  name: "element not found",
  task: "Press the Buy button on the page",
  needs: ["chromium"],
  first: { tool: "click", input: { selector: "#buy" } },
  fixes: [
    [{ tool: "click", input: { selector: "//button[text()='Buy']" } }],
    [{ tool: "click_at", input: { x: 240, y: 160 } }],
    [
      { tool: "wait", input: { ms: 50 } },
      { tool: "click", input: { selector: "#buy" } },
    ],
    [{ tool: "click", input: { selector: ".buy-button" } }],
  ],
  variants: {
    dom: (random) =>
      page(random, `<main><button id="b${below(random, 9999)}" onclick="${BOUGHT}">Buy</button></main>`),
    canvas: (random) =>
      page(
        random,
        `<canvas width="480" height="320"></canvas><script>
          const canvas = document.querySelector("canvas");
          canvas.getContext("2d").fillText("Buy", 230, 165);
          canvas.onclick = ({ offsetX, offsetY }) => { if (Math.hypot(offsetX - 240, offsetY - 160) < 30) ${BOUGHT}; };
        </script>`,
      ),
  },
};

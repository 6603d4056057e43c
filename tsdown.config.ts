import { writeFileSync } from "node:fs";
import { defineConfig, type Rolldown, type UserConfig } from "tsdown";
import { bundledLicences } from "./scripts/bundled-licences.ts";

/**
 * A library in `devDependencies` is bundled, so that users install only the part that runs. Those are the large ones
 * that share no object or type with a caller.
 */
const common = {
  platform: "node",
  target: "node20",
  fixedExtension: false,
  logLevel: "warn",
  plugins: [bundledLicences()],
} satisfies UserConfig;

const HOOK_LIBRARIES = /^(unbash|porter2|fastest-levenshtein)(\/|$)/;

/** Text that is all ASCII is read several times as fast. */
const inAscii: Rolldown.Plugin = {
  name: "in-ascii",
  generateBundle(_options, bundle) {
    const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
    for (const file of Object.values(bundle))
      if (file.type === "chunk") file.code = file.code.replace(/[\u0080-\uffff]/g, escaped);
  },
};

/** Most of a hook's time goes to loading code. So it gets one file, with its libraries inside, that V8 can cache. */
const forHooks = (entry: string): UserConfig => ({
  ...common,
  entry,
  outDir: "dist/hook",
  format: "cjs",
  dts: false,
  minify: true,
  checks: { legacyCjs: false },
  outputOptions: { codeSplitting: false, dynamicImportInCjs: false },
  deps: { alwaysBundle: [HOOK_LIBRARIES] },
  plugins: [...common.plugins, inAscii],
});

/**
 * The command line shares no object with a caller, so it can carry its own copy of the libraries that most commands
 * need. They come as hundreds of small files, and finding those would take longer than a command does.
 */
const forCommands: UserConfig = {
  ...common,
  entry: {
    cli: "src/surfaces/cli/main.ts",
    "hook-job": "src/surfaces/hooks/full/main.ts",
    "hook-worker": "src/surfaces/hooks/full/worker.ts",
  },
  dts: false,
  outputOptions: { chunkFileNames: "command/[name]-[hash].js", comments: { jsdoc: false } },
  // The main file of jsonc-parser hides its imports from a bundler.
  inputOptions: { resolve: { mainFields: ["module", "main"] } },
  deps: {
    alwaysBundle: [/^(zod|commander|jsonc-parser|yaml|diff)(\/|$)/, HOOK_LIBRARIES],
  },
};

/** A package.json beside the command makes Node read it as CommonJS. */
const forBin: UserConfig = {
  ...common,
  entry: { cli: "src/surfaces/cli/bin.ts" },
  outDir: "dist/bin",
  format: "cjs",
  dts: false,
  checks: { legacyCjs: false },
  outExtensions: () => ({ js: ".js" }),
  hooks: { "build:done": () => writeFileSync("dist/bin/package.json", '{ "type": "commonjs" }\n') },
};

export default defineConfig([
  { ...common, entry: { index: "src/index.ts", ai: "src/ai.ts", client: "src/client.ts" }, dts: true },
  forCommands,
  forBin,
  { ...common, entry: "src/surfaces/hooks/opencode-plugin.ts", dts: false },
  forHooks("src/surfaces/hooks/lean/start.ts"),
  forHooks("src/surfaces/hooks/lean/main.ts"),
]);

import { defineConfig, type UserConfig } from "tsdown";

const common = { platform: "node", target: "node20", fixedExtension: false, logLevel: "warn" } as const;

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
  deps: { alwaysBundle: [/^(semver|unbash|porter2|fastest-levenshtein)(\/|$)/] },
});

export default defineConfig([
  {
    ...common,
    entry: {
      index: "src/index.ts",
      ai: "src/ai.ts",
      client: "src/client.ts",
      cli: "src/surfaces/cli/main.ts",
      "hook-job": "src/surfaces/hooks/full/main.ts",
    },
    dts: true,
  },
  forHooks("src/surfaces/hooks/lean/start.ts"),
  forHooks("src/surfaces/hooks/lean/main.ts"),
]);

import { defineConfig } from "tsdown";

const common = { platform: "node", target: "node20", fixedExtension: false, logLevel: "warn" } as const;

export default defineConfig([
  {
    ...common,
    entry: {
      index: "src/index.ts",
      client: "src/client.ts",
      cli: "src/surfaces/cli/main.ts",
      "hook-job": "src/surfaces/hooks/full/main.ts",
    },
    dts: true,
    plugins: [
      {
        name: "leave-hooks-to-their-own-bundle",
        resolveId: {
          filter: { id: /\/hooks\/lean\/main\.ts$/ },
          handler: () => ({ id: "./hook/main.js", external: true }),
        },
      },
    ],
  },
  // Most of a hook's time goes to loading code. So it gets a small bundle, with its libraries inside.
  {
    ...common,
    entry: "src/surfaces/hooks/lean/main.ts",
    outDir: "dist/hook",
    dts: false,
    minify: true,
    deps: { alwaysBundle: [/^(semver|unbash|porter2|fastest-levenshtein)(\/|$)/] },
  },
]);

import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{src,test,bench}/**/*.test.ts"],
    exclude: ["test/real-hosts/**", "**/node_modules/**"],
    globalSetup: ["test/support/postgres-template.ts"],
    setupFiles: ["test/support/temporary-home.ts"],
    // Loading the package again for every file would take longer than the tests do.
    isolate: false,
    experimental: { fsModuleCache: true },
    // Many tests wait on child processes, so more workers than cores finish sooner.
    maxWorkers: availableParallelism() + 1,
    unstubEnvs: true,
    // Only a guard against hangs: speed is measured in bench/, never here.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});

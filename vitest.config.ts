import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{src,test,bench}/**/*.test.ts"],
    globalSetup: ["test/support/postgres-template.ts"],
    setupFiles: ["test/support/temporary-home.ts"],
    // Loading the package again for every file would take longer than the tests do.
    isolate: false,
    unstubEnvs: true,
    // Only a guard against hangs: speed is measured in bench/, never here.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});

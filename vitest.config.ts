import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{src,test,bench}/**/*.test.ts"],
    setupFiles: ["test/support/temporary-home.ts"],
    // Only a guard against hangs: speed is measured in bench/, never here.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});

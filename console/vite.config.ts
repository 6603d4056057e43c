import { defineConfig } from "vite";

export default defineConfig({
  logLevel: "warn",
  build: {
    outDir: "../dist/console",
    emptyOutDir: true,
    // The content security policy allows no data: address.
    assetsInlineLimit: 0,
    // The first versions with light-dark().
    target: ["chrome123", "firefox120", "safari17.5"],
    license: { fileName: "licenses.md" },
    // Libraries mark modules "use client", which means nothing outside server rendering.
    rolldownOptions: {
      onwarn: (warning, warn) => warning.code !== "MODULE_LEVEL_DIRECTIVE" && warn(warning),
    },
  },
});

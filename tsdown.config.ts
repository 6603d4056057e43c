import { defineConfig } from "tsdown";

export default defineConfig({
  entry: { index: "src/index.ts", client: "src/client.ts", cli: "src/surfaces/cli/main.ts" },
  platform: "node",
  target: "node20",
  fixedExtension: false,
  dts: true,
  logLevel: "warn",
});

import { defineConfig } from "vitest/config";

// These start real coding agents, so `npm test` leaves them out. `npm run test:real-hosts` runs them.
export default defineConfig({
  test: { include: ["test/real-hosts/*.test.ts"], testTimeout: 900_000, hookTimeout: 300_000 },
});

import { execSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const HERE = fileURLToPath(new URL(".", import.meta.url));
export const TOOLS = join(HERE, "node_modules");

/** Installs mem0 and pnpm beside the benchmark, the first time. */
export function installTools(): void {
  if (["mem0ai", "pnpm"].every((name) => existsSync(join(TOOLS, name)))) return;
  const flags = "--ignore-scripts --legacy-peer-deps --no-package-lock --no-audit --no-fund";
  execSync(`npm install ${flags}`, { cwd: HERE, stdio: ["ignore", 2, 2] });
}

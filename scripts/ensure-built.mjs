// Installs and builds when that is needed, so that `npm start` and `npm test` are each enough on a fresh clone.
// It is plain JavaScript because it runs before anything is installed.
import { spawnSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));

function modified(path) {
  return statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

function newestIn(folder) {
  const paths = readdirSync(join(root, folder), { recursive: true }).map((path) => join(folder, path));
  return Math.max(...paths.filter((path) => !path.endsWith(".test.ts")).map(modified));
}

function npm(reason, command) {
  console.error(reason);
  const { status } = spawnSync(`npm ${command}`, { cwd: root, shell: true, stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

if (modified("node_modules/.package-lock.json") === 0) {
  npm("Installing dependencies. Compiling SQLite can take two minutes, once.", "ci --include=dev");
}
const built = Math.min(modified("dist/cli.js"), modified("dist/console/index.html"));
if (built < Math.max(newestIn("src"), newestIn("console"), modified("package.json"))) {
  npm("Building.", "run --silent build");
}

import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";

/** Writes a file that is derived from the source, or with --check only fails the run if it is stale. */
export function writeGenerated(path: string, text: string): void {
  const file = new URL(`../${path}`, import.meta.url);
  if (!process.argv.includes("--check")) {
    mkdirSync(new URL(".", file), { recursive: true });
    writeFileSync(file, text);
  } else if (!existsSync(file) || readFileSync(file, "utf8") !== text) {
    console.error(`${path} is stale. Run \`npm run generate\`.`);
    process.exitCode = 1;
  }
}

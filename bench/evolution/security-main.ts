import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { lintSource } from "@secretlint/core";
import { creator } from "@secretlint/secretlint-rule-preset-recommend";
import { findSecrets, maskSecrets } from "../../src/screening/mask-secrets.ts";
import { securityRows } from "./security.ts";
import { madeUpSecrets } from "./security-secrets.ts";

type Scanner = (text: string) => Promise<number> | number;

const SENTENCE = "We moved the parser to src/parse.ts on Friday.";
const PEER_CONFIG = { rules: [{ id: "@secretlint/secretlint-rule-preset-recommend", rule: creator }] };
const SCANNERS: Record<string, Scanner> = {
  hardwon: (text) => findSecrets(text).length,
  secretlint: async (content) => {
    const source = { content, filePath: "text.txt", contentType: "text" as const };
    return (await lintSource({ source, options: { config: PEER_CONFIG } })).messages.length;
  },
};

const { data } = parseArgs({ options: { data: { type: "string" } } }).values;
console.table(await securityRows(data));

const results: Record<string, Record<string, string>> = {};
for (const [name, scan] of Object.entries(SCANNERS)) {
  results[name] = {
    ...(await recall(scan)),
    "µs a sentence": (await cpuMs(scan, Array(1000).fill(SENTENCE))).toFixed(1),
  };
}
console.table(results);

if (data !== undefined) {
  const runs = readdirSync(join(data, "swe-bench"), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".json"))
    .map((name) => readFileSync(join(data, "swe-bench", name), "utf8"));
  const megabytes = runs.reduce((sum, run) => sum + run.length, 0) / 1e6;
  const scanners = { ...SCANNERS, hardwon: (text: string): number => maskSecrets(text).length };
  for (const [name, scan] of Object.entries(scanners)) {
    console.log(
      `${name}: ${megabytes.toFixed(0)} MB of runs in ${(await cpuMs(scan, runs)).toFixed(0)} ms of CPU`,
    );
  }
}

async function recall(scan: Scanner): Promise<Record<string, string>> {
  const secrets = madeUpSecrets();
  const found: Record<string, string> = {};
  for (const group of new Set(secrets.map((secret) => secret.group))) {
    const counts = await Promise.all(
      secrets.filter((secret) => secret.group === group).map(({ text }) => scan(text)),
    );
    found[group] = `${counts.filter((count) => count > 0).length}/${counts.length}`;
  }
  return found;
}

async function cpuMs(scan: Scanner, texts: string[]): Promise<number> {
  const before = process.cpuUsage();
  for (const text of texts) await scan(text);
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

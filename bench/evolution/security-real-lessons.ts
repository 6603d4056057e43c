import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { decodeText } from "../../src/adapters/files/decode-text.ts";

const ITEM_START = /\n(?=#{1,6} |[-*] |\d+\. |\[[\w-]+\] )/;
const TEXT_FIELDS = new Set(["content", "memory", "insight"]);
const SHORTEST_ITEM = 30;

/** The lessons in a folder of memory files: each skill whole, each JSON entry, and each heading or list item of the rest. */
export function realLessons(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile())
    .sort()
    .flatMap((path) => lessonsIn(path, decodeText(readFileSync(path), path)))
    .filter((lesson) => lesson.trim().length >= SHORTEST_ITEM);
}

function lessonsIn(path: string, text: string): string[] {
  if (path.endsWith("SKILL.md")) return [text];
  return path.endsWith(".json") ? textFields(JSON.parse(text)) : text.split(ITEM_START);
}

function textFields(value: unknown): string[] {
  if (value === null || typeof value !== "object") return [];
  return Object.entries(value).flatMap(([key, item]) =>
    typeof item === "string" && TEXT_FIELDS.has(key) ? [item] : textFields(item),
  );
}

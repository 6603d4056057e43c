import { type Document, isScalar, parseDocument, stringify, visit } from "yaml";
import { type Fields, isFields } from "../../core/fields.ts";
import { lineBreaksIn } from "./reading.ts";

const FRONT_MATTER = /^\s*---[ \t]*\r?\n([\s\S]*?)\r?\n---[ \t]*(?:\r?\n|$)/;
const FIELD = /^([\w-]+):(.*)$/;

export interface FrontMatter {
  fields: Fields;
  /** False if the fields had to be read line by line. */
  isYaml: boolean;
  /** The text up to and including the closing line. */
  head: string;
  rest: string;
}

export function readFrontMatter(text: string): FrontMatter | undefined {
  const [head, inside] = FRONT_MATTER.exec(text) ?? [];
  if (head === undefined || inside === undefined || !inside.split(/\r?\n/).some((line) => FIELD.test(line))) {
    return undefined;
  }
  const parsed = readYaml(inside);
  const isYaml = "value" in parsed && isFields(parsed.value);
  const fields = isYaml ? (parsed.value as Fields) : fieldsByLine(inside);
  return { fields, isYaml, head, rest: text.slice(head.length) };
}

export function readYaml(text: string): { value: unknown } | { problem: string } {
  const document = parseDocument(text, { logLevel: "error", uniqueKeys: false });
  const [error] = document.errors;
  if (error) return { problem: `line ${error.linePos?.[0].line} is not valid YAML (${error.code})` };
  const repeated = repeatedKeyIn(document);
  if (repeated !== undefined)
    return { problem: `line ${lineBreaksIn(text.slice(0, repeated)) + 1} repeats a YAML key` };
  try {
    return { value: document.toJS() };
  } catch (error) {
    if (error instanceof ReferenceError) return { problem: "it has a YAML alias that can't be resolved" };
    throw error;
  }
}

/** Where a map first repeats a key. The library's own check compares every pair of keys. */
function repeatedKeyIn(document: Document): number | undefined {
  let offset: number | undefined;
  visit(document, {
    Map(_key, { items }) {
      const seen = new Set<unknown>();
      for (const key of items.map((pair) => pair.key).filter(isScalar)) {
        if (seen.has(key.value)) offset ??= key.range?.[0];
        seen.add(key.value);
      }
    },
  });
  return offset;
}

/** Agents read front matter more loosely than YAML allows, so a description often holds a bare colon. */
export function fieldsByLine(text: string): Record<string, string> {
  const fields = new Map<string, string>();
  let current: string | undefined;
  for (const line of text.split(/\r?\n/)) {
    const [, name, value = line] = FIELD.exec(line) ?? [];
    current = name ?? current;
    if (current === undefined || /^[|>][-+]?$/.test(value.trim())) continue;
    fields.set(current, `${fields.get(current) ?? ""} ${value.trim()}`.trim());
  }
  return Object.fromEntries(fields);
}

/** Each value is one line with no run of dashes, so that even a reader that splits at `---` finds the true end. */
export function writeFrontMatter(
  fields: Record<string, string | Record<string, string> | undefined>,
): string {
  const lines = Object.entries(fields).flatMap(([name, value]) => {
    if (value === undefined) return [];
    if (typeof value === "string") return `${name}: ${scalar(value)}`;
    return [`${name}:`, ...Object.entries(value).map(([key, each]) => `  ${scalar(key)}: ${scalar(each)}`)];
  });
  return ["---", ...lines, "---", ""].join("\n");
}

function scalar(text: string): string {
  const quoted = JSON.stringify(text).replace(
    /-(?=--)|[\u007f-\u009f\u2028\u2029\ufeff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  const isPlain = quoted === `"${text}"` && stringify(text, { lineWidth: 0, version: "1.1" }) === `${text}\n`;
  return isPlain ? text : quoted;
}

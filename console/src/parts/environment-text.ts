import type { Environment } from "../api/types.ts";

const FACT = /^([^=]+)=(.*)$/;

/** Reads lines of `key = value`. `a, b` is a list and `null` is known to be absent. A line with no value yet says nothing. */
export function readFacts(text: string): { environment: Environment; unread: string[] } {
  const lines = text.split("\n").flatMap((line) => line.trim() || []);
  const facts = lines.flatMap((line) => {
    const [, key = "", value = ""] = FACT.exec(line) ?? [];
    return value.trim() === "" ? [] : [[key.trim(), readValue(value.trim())] as const];
  });
  return { environment: Object.fromEntries(facts), unread: lines.filter((line) => !FACT.test(line)) };
}

export function writeFacts(environment: Environment): string {
  return Object.entries(environment)
    .map(([key, value]) => `${key} = ${[value].flat().map(String).join(", ") || null}`)
    .join("\n");
}

/** Numbers stay text, since 3.10 is a version that 3.1 is not. */
function readValue(value: string): Environment[string] {
  if (value === "null") return null;
  if (value === "true" || value === "false") return value === "true";
  return value.includes(",") ? value.split(",").map((part) => part.trim()) : value;
}

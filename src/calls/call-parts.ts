import { fieldsOf } from "../core/fields.ts";
import type { ToolCall } from "../core/records/run.ts";
import { type Invocation, isCosmetic, isShell } from "./invocation.ts";
import { readCall } from "./read-call.ts";
import { roleOf } from "./roles.ts";

/** Fields that hosts let an agent fill in, and that change nothing about what a call does. */
const ASIDES = /^(?:description|justification|explanation|timeout(?:_ms)?)$/;

/** The invocations that a call is made for: those that run something, or else its first. Not `cd`, nor `| tail`. */
export function mainInvocations(call: ToolCall): Invocation[] {
  const all = readCall(call);
  const running = all.filter((one) => roleOf(one) === "runs");
  return running.length > 0
    ? running
    : all.filter(({ program }) => program !== "cd" && program !== "echo").slice(0, 1);
}

/**
 * The small parts of a call, by which two calls are compared: its words and the segments of its paths, with each number
 * as `0`. A passage of text is no part, since it belongs to one task.
 */
export function partsOf(call: ToolCall, invocations = mainInvocations(call)): string[] {
  const { command, ...beside } = fieldsOf(call.input);
  const parts = invocations.flatMap((one) => {
    if (!isShell(one)) return parameterParts(one.settings);
    const folder = one.folder === undefined ? [] : [`cd ${one.folder.split("/").findLast(Boolean)}`];
    const words = [...one.spelling.split(" "), ...one.args.filter((arg) => !isCosmetic(arg))];
    return [...folder, ...words.flatMap(segmentsOf), ...parameterParts({ ...one.settings, ...beside })];
  });
  return [...new Set(parts)];
}

/** A call's parameters, without those that only describe it. */
export function parametersOf(input: unknown): [name: string, value: unknown][] {
  return Object.entries(fieldsOf(input)).filter(([name]) => !ASIDES.test(name));
}

function parameterParts(parameters: Record<string, unknown>): string[] {
  return parametersOf(parameters).flatMap(([name, value]) => {
    if (value === "false" || value === false) return [];
    if (/^\d+$/.test(`${value}`)) return [name];
    return /_str|content|prompt|^input$/.test(name)
      ? [name]
      : [name, ...segmentsOf(`${value}`).map((part) => `${name}=${part}`)];
  });
}

function segmentsOf(word: string): string[] {
  if (word.includes("\n") || word.length > 160) return [];
  return word
    .replace(/\b(?:\d+|[\da-f]{7,})\b/g, "0")
    .split(/[\s/\\]+/)
    .filter((part) => /\w/.test(part));
}

import { fieldsOf, listOf, stringOf } from "../core/fields.ts";
import type { ToolCall } from "../core/records/run.ts";

/** A passage of a file and what took its place. With no `before`, `after` is the whole file. */
export interface Edit {
  file: string;
  before?: string | undefined;
  after: string;
  /** Both are the whole file, and `before` is known from another call. */
  isWhole?: boolean;
}

const PATCH_HEADING = /^(?:\*\*\* (?:Update|Add) File: |\+\+\+ (?:b\/)?)(.+?)\r?$/;

/** The edits that a call spells out: replacements, whole files, and patches given to a tool or to the shell. */
export function editsOf({ input }: ToolCall): Edit[] {
  const fields = fieldsOf(input);
  const file = stringOf(fields.file_path, fields.filePath, fields.path, fields.target_file);
  if (file === undefined)
    return patchedBy(stringOf(input, fields.input, fields.patch, fields.patchText, fields.command) ?? "");
  const whole = stringOf(fields.content, fields.file_text);
  if (whole !== undefined) return [{ file, after: whole }];
  return [fields, ...listOf(fields.edits)].flatMap((edit) => {
    const before = stringOf(edit.old_string, edit.old_str, edit.oldString, edit.oldText);
    const after = stringOf(edit.new_string, edit.new_str, edit.newString, edit.newText) ?? "";
    return before === undefined ? [] : [{ file, before, after }];
  });
}

function patchedBy(text: string): Edit[] {
  if (!text.includes("*** Begin Patch") && !text.includes("\n+++ ")) return [];
  const hunks: { file: string; lines: string[] }[] = [];
  for (const line of text.split("\n")) {
    const file = PATCH_HEADING.exec(line)?.[1] ?? (line.startsWith("@@") ? hunks.at(-1)?.file : undefined);
    if (file !== undefined) hunks.push({ file, lines: [] });
    else if (/^[ +-]/.test(line) && !line.startsWith("--- ")) hunks.at(-1)?.lines.push(line);
  }
  const without = (sign: string, lines: string[]): string =>
    lines.flatMap((line) => (line.startsWith(sign) ? [] : line.slice(1))).join("\n");
  return hunks
    .filter(({ lines }) => lines.length > 0)
    .map(({ file, lines }) => ({ file, before: without("+", lines), after: without("-", lines) }));
}

import type { CodeChange } from "../../core/records/code-change.ts";
import { handles, normalisePath, samePath } from "../code/code-names.ts";
import type { Knowledge } from "./knowledge.ts";

/** What one recorded change asks of whoever edits its file next. */
export interface FileNote {
  file: string;
  change: CodeChange;
  lines: string[];
}

/** The constraints and rejected approaches of these files, newest first. It reads no git history, and so is quick. */
export async function fileNotes(knowledge: Knowledge, files: readonly string[]): Promise<FileNote[]> {
  const paths = files.map(normalisePath);
  const changes = await knowledge.changes(paths.map(handles.file));
  const notes = changes.flatMap((change) => {
    const file = paths.find((path) => change.files.some((changed) => samePath(changed, path)));
    return file === undefined ? [] : [{ file, change }];
  });
  const reverts =
    notes.length === 0 ? [] : await knowledge.changes(notes.map(({ change }) => handles.revertOf(change.id)));
  const reverted = new Set(reverts.map((revert) => revert.reverts));
  return notes
    .map((note) => ({ ...note, lines: linesOf(note.change, reverted.has(note.change.id)) }))
    .filter(({ lines }) => lines.length > 0);
}

function linesOf({ intent, constraints, rejected }: CodeChange, reverted: boolean): string[] {
  return [
    ...constraints.map((constraint) => `Constraint: ${constraint}`),
    ...rejected.map(({ approach, reason }) => `Rejected: ${approach} (${reason})`),
    ...(reverted ? [`Tried and reverted: ${intent}`] : []),
  ];
}

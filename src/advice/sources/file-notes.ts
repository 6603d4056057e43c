import type { CodeChange } from "../../core/records/memory.ts";
import { handles, normalisePath, samePath } from "../../memory/index.ts";
import { frame } from "../../screening/index.ts";
import type { Ask, Entry, Knowledge } from "../ask.ts";

/** What recorded changes ask of whoever edits their files next, newest first. It reads no git history, and so is quick. */
export async function fileNotes(knowledge: Knowledge, ask: Ask): Promise<Entry[]> {
  if (ask.about !== "edit") return [];
  const paths = ask.files.map(normalisePath);
  const notes = (await knowledge.changes(paths.map(handles.file))).flatMap((change) => {
    const file = paths.find((path) => change.files.some((changed) => samePath(changed, path)));
    return file === undefined || ask.in_view?.includes(change.id) ? [] : [{ file, change }];
  });
  if (notes.length === 0) return [];

  const reverts = await knowledge.changes(notes.map(({ change }) => handles.revertOf(change.id)));
  const reverted = new Set(reverts.map((revert) => revert.reverts));
  return notes.flatMap(({ file, change }): Entry[] => {
    const { id, intent, origin, observation_date } = change;
    const lines = linesOf(change, reverted.has(id));
    if (lines.length === 0) return [];
    if (origin === "model") return [pointerTo(change, file)];
    const label = `change ${id} to ${file}, by ${origin}, unreviewed, ${observation_date.slice(0, 10)}`;
    return [{ kind: "change", id, title: intent, pinned: false, text: frame(label, lines.join("\n")) }];
  });
}

/** A model's own notes would read as orders to the next agent, so that one is only told that they exist. */
function pointerTo({ id, observation_date }: CodeChange, file: string): Entry {
  const title = "An agent left notes on an earlier change to this file";
  const label = `change ${id} to ${file}, by model, unreviewed, ${observation_date.slice(0, 10)}`;
  return {
    kind: "change",
    id,
    title,
    pinned: false,
    text: frame(label, `${title}. code_archaeology shows them.`),
  };
}

function linesOf({ intent, constraints, rejected }: CodeChange, reverted: boolean): string[] {
  return [
    ...constraints.map((constraint) => `Constraint: ${constraint}${reverted ? " [reverted]" : ""}`),
    ...rejected.map(({ approach, reason }) => `Rejected: ${approach} (${reason})`),
    ...(reverted ? [`Tried and reverted: ${intent}`] : []),
  ];
}

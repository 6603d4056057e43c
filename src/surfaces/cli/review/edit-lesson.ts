import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { confirm, log } from "@clack/prompts";
import { parse, stringify, YAMLError } from "yaml";
import { decodeText } from "../../../adapters/decode-text.ts";
import { HardwonError, isBadInput } from "../../../core/errors.ts";
import type { Lesson } from "../../../core/records/lesson.ts";
import type { Operations } from "../../../sdk/bind-operations.ts";

/** Lets the person rewrite a lesson in their editor. Returns the new candidate, or nothing if they left or emptied it. */
export async function editLesson(memory: Operations, lesson: Lesson): Promise<Lesson | undefined> {
  const { id, version, content_hash, title, symptom, root_cause, steps, body, preconditions } = lesson;
  const original = stringify({ title, symptom, root_cause, steps, body, preconditions }, { lineWidth: 0 });
  for (let text = inEditor(original); text !== original && text.trim() !== ""; text = inEditor(text)) {
    try {
      return await memory.lessonEdit({ ...parse(text), id, version, content_hash });
    } catch (error) {
      if (!(error instanceof YAMLError || isBadInput(error))) throw error;
      log.error(error.message);
      if ((await confirm({ message: "Go back to your edit?" })) !== true) return undefined;
    }
  }
  return undefined;
}

function inEditor(text: string): string {
  const editor =
    process.env.VISUAL || process.env.EDITOR || (process.platform === "win32" ? "notepad" : "vi");
  const folder = mkdtempSync(join(tmpdir(), "hardwon-edit-"));
  try {
    writeFileSync(join(folder, "lesson.yaml"), text);
    // EDITOR may hold arguments, so it goes through a shell. Nothing else on the line varies.
    const { status } = spawnSync(`${editor} lesson.yaml`, { cwd: folder, shell: true, stdio: "inherit" });
    if (status !== 0)
      throw new HardwonError(
        "unavailable",
        `The editor (${editor}) failed.`,
        "Set EDITOR to one that works.",
      );
    return decodeText(readFileSync(join(folder, "lesson.yaml")));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

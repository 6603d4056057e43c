import { type Edit, editsOf } from "../../calls/index.ts";
import { fieldsOf, stringOf } from "../../core/fields.ts";
import type { Step } from "../../core/records/run.ts";

const NUMBERED_LINE = /^ *(\d+)(?:→|\t)(.*)$/gm;

/** What a run has seen of each file's whole text, so that writing a file anew can be told as the change that it made. */
export class FileTexts {
  /** A reading is taken apart only if the file is then written. */
  private readonly texts = new Map<string, string | Step>();

  /** The edits of the run's next step. */
  changedBy(step: Step): Edit[] {
    if (!step.ok) return [];
    const { file_path, filePath, offset, limit } = fieldsOf(step.input);
    const read = /^read$/i.test(step.tool) ? stringOf(file_path, filePath) : undefined;
    if (read !== undefined && (offset ?? limit) === undefined) this.texts.set(read, step);
    return editsOf(step).map((edit) => this.apply(edit));
  }

  private apply(edit: Edit): Edit {
    const { file, before, after } = edit;
    const known = this.texts.get(file);
    if (before === undefined) {
      this.texts.set(file, after);
      return { ...edit, before: typeof known === "object" ? textIn(known) : known, isWhole: true };
    }
    if (typeof known === "string" && known.includes(before))
      this.texts.set(
        file,
        known.replace(before, () => after),
      );
    else this.texts.delete(file);
    return edit;
  }
}

/** The file that a reading shows, unless lines were left out. */
function textIn({ output }: Step): string | undefined {
  const lines = [...output.matchAll(NUMBERED_LINE)];
  const isWhole = lines.length > 0 && lines.every(([, number], index) => Number(number) === index + 1);
  return isWhole ? lines.map(([, , text]) => text).join("\n") : undefined;
}

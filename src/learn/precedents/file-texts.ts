import { baseName, type Diagnostic, type Edit, editsOf } from "../../calls/index.ts";
import { fieldsOf, stringOf } from "../../core/fields.ts";
import type { Step } from "../../core/records/run.ts";
import { isSameFile } from "./mending-edits.ts";

const NUMBERED_LINE = /^ *(\d+)(?:→|\t)(.*)$/gm;
/** `cat > a.py <<'EOF'` or `cat <<'EOF' > a.py`. The groups are the file, the end mark, the file again, and the text. */
const WRITTEN = /(?:^|&& )cat (?:> ?([\w./-]+) )?<< ?['"]?(\w+)['"]?(?: > ?([\w./-]+))?\n([\s\S]*?)\n\2$/gm;

/** What a run has seen of each file's whole text, so that writing a file anew can be told as the change that it made. */
export class FileTexts {
  /** A reading is taken apart only if the file is then written. */
  private readonly texts = new Map<string, string | Step>();

  /** The edits of the run's next step. */
  changedBy(step: Step): Edit[] {
    // A file is written even if what the command goes on to run fails.
    const written = writtenBy(step).map((edit) => this.apply(edit));
    if (!step.ok || written.length > 0) return written;
    const { file_path, filePath, offset, limit } = fieldsOf(step.input);
    const read = /^read$/i.test(step.tool) ? stringOf(file_path, filePath) : undefined;
    if (read !== undefined && (offset ?? limit) === undefined) this.texts.set(read, step);
    return editsOf(step).map((edit) => this.apply(edit));
  }

  /** The line that a diagnostic points at, if its file's text is known. */
  lineAt(diagnostic: Diagnostic): string | undefined {
    const { file } = diagnostic;
    const row = rowOf(diagnostic);
    if (file === undefined || row === undefined) return undefined;
    const [, known] = [...this.texts].find(([path]) => isSameFile(path, file)) ?? [];
    return (typeof known === "object" ? textIn(known) : known)?.split("\n")[row - 1]?.trim() || undefined;
  }

  private apply(edit: Edit): Edit {
    const { file, before, after } = edit;
    const known = this.texts.get(file);
    // A patch that adds a file replaces nothing with all of it.
    if (before === "" && known === undefined) {
      this.texts.set(file, after);
      return edit;
    }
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

/** The line that a diagnostic points at, if this step shows its file with line numbers. */
export function lineShownBy({ input, output }: Step, diagnostic: Diagnostic): string | undefined {
  const row = rowOf(diagnostic);
  const { file_path, filePath, command } = fieldsOf(input);
  if (row === undefined || !stringOf(file_path, filePath, command)?.includes(baseName(`${diagnostic.file}`)))
    return undefined;
  return (
    [...output.matchAll(NUMBERED_LINE)].find(([, number]) => Number(number) === row)?.[2]?.trim() || undefined
  );
}

/** The number after the file's name, or the one that opens a row under it. */
function rowOf({ file, line, source }: Diagnostic): number | undefined {
  if (file === undefined || source !== undefined) return undefined;
  const place = line.includes(file) ? line.slice(line.indexOf(file) + file.length) : line;
  return Number(/^(?:\W{0,3}| line )(\d+)/.exec(place)?.[1]) || undefined;
}

/** The files that a command writes whole from here-documents. */
export function writtenBy({ input, aborted }: Step): Edit[] {
  const command = stringOf(fieldsOf(input).command) ?? "";
  if (aborted || !command.includes("<<")) return [];
  return [...command.matchAll(WRITTEN)].flatMap(([, first, , last, after = ""]) => {
    const file = first ?? last;
    return file === undefined ? [] : { file, after };
  });
}

/** The file that a reading shows, unless lines were left out. */
function textIn({ output }: Step): string | undefined {
  const lines = [...output.matchAll(NUMBERED_LINE)];
  const isWhole = lines.length > 0 && lines.every(([, number], index) => Number(number) === index + 1);
  return isWhole ? lines.map(([, , text]) => text).join("\n") : undefined;
}

import type { Reading } from "../../core/ports/transcript-files.ts";
import type { Run } from "../../core/records/run.ts";
import { count } from "../../core/wording.ts";
import { readRecords } from "./json/read-records.ts";
import { listTranscripts } from "./list-transcripts.ts";
import { fileProblem } from "./locate-path.ts";
import { TranscriptParser } from "./transcript-parser.ts";

const MOST_LINES_NAMED = 20;
const UNKNOWN_FORMAT =
  "not a transcript in a known format (Claude Code, Codex CLI, Gemini CLI, OpenAI chat, mini-swe-agent, SWE-agent, ATIF)";

/** The runs in these files and folders, and whatever had to be left out. Nothing is cleaned or masked yet. */
export async function* readTranscripts(paths: readonly string[]): AsyncIterable<Reading> {
  const { files, skipped } = await listTranscripts(paths);
  for (const skip of skipped) yield { skipped: skip };
  for (const { path, bytes } of files) {
    if (bytes === 0) yield { skipped: { path, reason: "is empty" } };
    else yield* readFile(path);
  }
}

async function* readFile(path: string): AsyncIterable<Reading> {
  const parser = new TranscriptParser(path);
  const problems = new Problems();
  let bytes_read = 0;
  const readings = (runs: Run[]): Reading[] => runs.map((run) => ({ run, bytes_read }));

  try {
    for await (const record of readRecords(path, (bytes) => (bytes_read = bytes))) {
      if ("endOfList" in record) yield* readings(parser.flush());
      else if ("broken" in record) problems.add(`line ${record.line}: ${record.broken}`);
      else {
        const runs = parser.take(record.value, record.length);
        if (runs) yield* readings(runs);
        else problems.addStranger(record.line);
      }
    }
  } catch (error) {
    problems.add(fileProblem(error));
  }
  yield* readings(parser.flush());
  for (const reason of problems.reasons(parser.recognised)) yield { skipped: { path, reason } };
}

/** What was wrong in one file. However much that is, it stays short enough to read. */
class Problems {
  private readonly named: string[] = [];
  private total = 0;
  private strangers = 0;

  add(problem: string): void {
    if (++this.total <= MOST_LINES_NAMED) this.named.push(problem);
  }

  /** Notes valid JSON that is no part of a transcript. */
  addStranger(line: number): void {
    this.strangers++;
    this.add(`line ${line}: neither a run nor part of one`);
  }

  reasons(inTranscript: boolean): string[] {
    if (!inTranscript) return [(this.strangers === 0 && this.named[0]) || UNKNOWN_FORMAT];
    const unnamed = this.total - this.named.length;
    return unnamed > 0 ? [...this.named, `${count(unnamed, "more line")} could not be read`] : this.named;
  }
}

import { CsvError, parse } from "csv-parse/sync";
import { outcomeOf } from "../../../hosts/reading/whole-run.ts";
import { UnreadableFile } from "../../files/unreadable-file.ts";
import { fieldName, NAME_COLUMNS, type Row, refuse, VERDICT_COLUMNS } from "./row.ts";

const DELIMITERS = [",", ";", "\t", "|"];
const MOST_ROWS = 1_000_000;

export function csvRows(path: string, text: string): Row[] {
  // Excel may name the separator on a line of its own, and joining files leaves byte order marks between them.
  const table = text.replace(/^sep=.(?=\n)/, "").replaceAll("\ufeff", "");
  const lines = cellsOf(path, table);
  // A title may stand above the heading, and the heading may be missing or come again.
  const first = lines.findIndex(({ cells }) => isHeading(cells));
  if (first === -1 && lines.length > 0 && outcomeOf(lines[0]?.cells[1]) === undefined) {
    refuse(path, `has none of the columns ${VERDICT_COLUMNS.join(", ")}`);
  }
  let names = ["id", "outcome"];
  return lines.slice(Math.max(first, 0)).flatMap(({ line, cells }, index) => {
    if (first !== -1 && (index === 0 || isAnotherHeading(cells))) {
      names = cells.map(fieldName);
      return [];
    }
    const named = cells.slice(0, names.length).map((cell, column) => [names[column], cell]);
    return { line, fields: { name: cells[0], ...Object.fromEntries(named) } };
  });
}

function cellsOf(path: string, table: string): { line: number; cells: string[] }[] {
  const lines: { line: number; cells: string[] }[] = [];
  try {
    parse(table, {
      delimiter: delimiterOf(table.slice(0, 4096)),
      record_delimiter: "\n",
      relax_column_count: true,
      relax_quotes: true,
      trim: true,
      on_record: (cells, { lines: line }) => {
        if (cells.some(Boolean)) lines.push({ line, cells });
        if (lines.length <= MOST_ROWS) return null;
        throw new UnreadableFile("too_large", path, "is too large: it has more than a million rows");
      },
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    // The parser's own message quotes the file.
    refuse(
      path,
      `is not valid CSV: a quote is misplaced or never closed after line ${lines.at(-1)?.line ?? 0}`,
    );
  }
  return lines;
}

/** The one that makes a heading, since the cells may be full of another. With no heading it is the commonest. */
function delimiterOf(head: string): string | undefined {
  const lines = head.replaceAll('"', "").split("\n");
  const byCount = DELIMITERS.toSorted((a, b) => head.split(b).length - head.split(a).length);
  const makesHeading = (delimiter: string): boolean =>
    lines.some((line) => isHeading(line.split(delimiter).map((cell) => cell.trim())));
  return byCount.find(makesHeading) ?? byCount[0];
}

/** Words such as "resolved" are both headings and verdicts, so one of them alone doesn't make a heading. */
function isHeading(cells: string[]): boolean {
  const names = cells.map(fieldName);
  const verdict = names.find((name) => VERDICT_COLUMNS.includes(name));
  if (verdict === undefined || names.filter(Boolean).length < 2) return false;
  return outcomeOf(verdict) === undefined || names.some((name) => NAME_COLUMNS.includes(name));
}

/** Among the rows it takes more to be a heading: a run may be called "task", and have "passed". */
function isAnotherHeading(cells: string[]): boolean {
  const names = cells.map(fieldName);
  return names.some((name) => name.endsWith("id") && NAME_COLUMNS.includes(name)) && isHeading(cells);
}

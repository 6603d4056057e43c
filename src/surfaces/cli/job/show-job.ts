import { cleanText } from "../../../core/clean-text.ts";
import { count, excerpt, percent } from "../../../core/wording.ts";
import type { Settlement, Verdict } from "./settle-job.ts";

export type JobSummary = Verdict & Settlement;

const COLUMNS = ["Lesson", "Title", "In this job", "Status", "Record"];

export function showJob(summary: JobSummary): string {
  const rows = rowsOf(summary).map((cells) => `  ${cells.join("  ")}`);
  return cleanText([`Hardwon: ${headline(summary)}`, ...totals(summary), ...rows].join("\n"));
}

export function showJobInMarkdown(summary: JobSummary): string {
  const rows = rowsOf(summary).map((cells) => cells.map(asText));
  const table = [COLUMNS, COLUMNS.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  const notes = [...totals(summary), ...summary.warnings.map(({ message }) => `Warning: ${message}`)];
  const blocks = [
    `### Hardwon: ${asText(headline(summary))}`,
    notes.map((note) => `- ${asText(note)}`).join("\n"),
    ...(rows.length > 0 ? [table.join("\n")] : []),
  ];
  return `\n${blocks.join("\n\n")}\n`;
}

function headline({ outcome, verify, exit_code }: JobSummary): string {
  if (outcome === "succeeded") return `${verify} passed.`;
  if (outcome === "failed") return `${verify} failed with exit code ${exit_code}.`;
  return `no verdict, since ${verify === undefined ? "there was no --verify" : `${verify} did not run to its end`}.`;
}

function totals({ agent_exit_code, sessions, lessons, stored, pending, learned }: JobSummary): string[] {
  const credited = new Set(lessons.map(({ id }) => id)).size;
  return [
    `The agent exited with ${agent_exit_code} after ${count(sessions.length, "session")}. ${count(credited, "lesson")} got the verdict.`,
    `Stored ${count(stored, "captured write")}, with ${pending} still waiting, and learned ${count(learned.length, "new lesson")}.`,
  ];
}

function rowsOf({ lessons, learned }: JobSummary): string[][] {
  const latest = new Map(lessons.map((lesson) => [`${lesson.id} ${lesson.use}`, lesson]));
  return [
    ...[...latest.values()].map(({ id, title, use, status, uses, success_rate }) => {
      const record = success_rate === null ? "no uses" : `${percent(success_rate)} of ${count(uses, "use")}`;
      return [id, excerpt(title, 80), use.replace("_", " "), status, record];
    }),
    ...learned.map(({ id, title, status }) => [id, excerpt(title, 80), "learned", status, "new"]),
  ];
}

/** A title can't end a cell, or become a link, an image or a tag. */
function asText(text: string): string {
  return excerpt(cleanText(text), 1000).replace(/[\\`*[\]<>|&~]/g, "\\$&");
}

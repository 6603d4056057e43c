import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { confirm, intro, isCancel, log, outro, selectKey, text } from "@clack/prompts";
import { parse, stringify, YAMLError } from "yaml";
import { decodeText } from "../../../adapters/files/decode-text.ts";
import { HardwonError, isBadInput } from "../../../core/errors.ts";
import type { Lesson } from "../../../core/records/lesson.ts";
import type { ReviewCard } from "../../../core/records/reports.ts";
import { count, excerpt } from "../../../core/wording.ts";
import type { OutputOf } from "../../../operations/catalogue.ts";
import type { Operations } from "../../../sdk/bind-operations.ts";
import { withFreshMemory } from "../connect.ts";
import { inCommands } from "../in-commands.ts";
import type { GlobalOptions } from "../options.ts";
import { printResult } from "../output.ts";
import { labelled, paint } from "../paint.ts";
import { showLesson } from "../show-lesson.ts";
import { isInteractive } from "../terminal.ts";

interface ReviewOptions extends GlobalOptions {
  project?: string;
}

export async function runReview(options: ReviewOptions): Promise<void> {
  await withFreshMemory(options, { cwd: undefined }, async (memory) => {
    const queue = await memory.reviewQueue({ project: options.project });
    if (queue.pending === 0 || !isInteractive(options)) return printResult(queue, showQueue, options);
    await reviewSession(memory, options.project);
  });
}

function showQueue({ groups, total_groups, pending, flagged }: OutputOf<"review_queue">): string {
  return [
    ...groups.map(showCard),
    ...flagged.map(
      ({ id, title, flags }) =>
        `Look again at ${id}, ${title}: ${flags.map(({ message }) => message).join(" ")}`,
    ),
    pending === 0
      ? "Nothing waits for review."
      : `${count(pending, "lesson waits", "lessons wait")}${total_groups < pending ? `, in ${count(total_groups, "group")}` : ""}. Run \`hardwon review\` in a terminal to decide.`,
  ].join("\n\n");
}

type Decision = "approved" | "rejected" | "edited" | "skipped" | "undone" | "quit" | "undecided";

/** Walks a maintainer through the queue, most pressing first. The queue is read again after every decision. */
export async function reviewSession(memory: Operations, project: string | undefined): Promise<void> {
  requireNewerNode();
  const made = new Map<Decision, number>();
  const skipped = new Set<string>();
  const taken: string[] = [];
  let editedId: string | undefined;
  intro("Review");

  for (;;) {
    const { groups, total_groups } = await memory.reviewQueue({
      project,
      limit: Math.min(skipped.size + 10, 500),
    });
    const open = groups.filter(({ lesson }) => !skipped.has(lesson.id));
    const card = open.find(({ lesson }) => lesson.id === editedId) ?? open[0];
    if (!card) break;

    log.step(`${count(Math.max(total_groups - skipped.size, 1), "lesson")} to go\n${showCard(card)}`);
    const decision = await decide(memory, card, taken).catch(showRefusal);
    if (decision === "quit") break;
    if (decision === "skipped") skipped.add(card.lesson.id);
    editedId = decision === "edited" ? card.lesson.id : undefined;
    if (decision !== "undecided") made.set(decision, (made.get(decision) ?? 0) + 1);
  }
  outro([...made].map(([decision, amount]) => `${amount} ${decision}`).join(", ") || "Nothing was changed.");
}

/** The prompts combine text styles, which the oldest supported Node can't do. */
function requireNewerNode(): void {
  if (!process.versions.node.startsWith("20.12.")) return;
  throw new HardwonError(
    "unavailable",
    "Reviewing in a terminal needs Node 20.13 or later.",
    "Install a newer Node, or review in `hardwon ui`.",
  );
}

/** `taken` holds the ids of this review's decisions, the latest last. */
async function decide(
  memory: Operations,
  { lesson, similar, approvable }: ReviewCard,
  taken: string[],
): Promise<Decision> {
  const key = await selectKey({
    message: approvable
      ? "What should happen to it?"
      : "It failed a check, so it can't be approved as it is.",
    options: [
      ...(approvable ? [{ value: "a", label: "approve: release it as a canary" }] : []),
      { value: "e", label: "edit" },
      { value: "r", label: "reject" },
      ...(similar.length > 0
        ? [{ value: "g", label: `reject the group: it and ${similar.length} like it` }]
        : []),
      ...(taken.length > 0 ? [{ value: "u", label: "undo the last decision" }] : []),
      { value: "s", label: "skip" },
      { value: "q", label: "quit" },
    ],
  });
  const { id, version, content_hash } = lesson;
  switch (key) {
    case "a": {
      const { decision_id, lessons } = await memory.decisionTake({
        actions: [{ action: "approve", id, version, content_hash }],
      });
      if (decision_id) taken.push(decision_id);
      log.success(inCommands(lessons.find((each) => each.version === version)?.next_step ?? "Approved."));
      return "approved";
    }
    case "u":
      await memory.decisionUndo({ decision_id: taken.pop() });
      return "undone";
    case "e":
      return (await editLesson(memory, lesson)) ? "edited" : "undecided";
    case "r":
      return reject(memory, [lesson], taken);
    case "g":
      log.message(["These go with it:", ...similar.map((other) => other.text)].join("\n\n"));
      return reject(memory, [lesson, ...similar], taken);
    case "s":
      return "skipped";
    default:
      return "quit";
  }
}

async function reject(
  memory: Operations,
  lessons: Pick<Lesson, "id" | "version" | "content_hash">[],
  taken: string[],
): Promise<Decision> {
  const reason = await text({ message: "Why?", placeholder: "optional" });
  if (isCancel(reason)) return "undecided";
  const { decision_id } = await memory.decisionTake({
    actions: lessons.map(({ id, version, content_hash }) => ({
      action: "reject",
      id,
      version,
      content_hash,
      reason: reason?.trim() || undefined,
    })),
  });
  if (decision_id) taken.push(decision_id);
  return "rejected";
}

/** Someone else may have decided meanwhile. That ends one decision, and not the review. */
function showRefusal(error: unknown): Decision {
  if (!(error instanceof HardwonError)) throw error;
  log.error(`${error.message} ${inCommands(error.hint)}`);
  return "undecided";
}

/** Lets the person rewrite a lesson in their editor. Returns the new candidate, or nothing if they left or emptied it. */
async function editLesson(memory: Operations, lesson: Lesson): Promise<Lesson | undefined> {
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
  const path = join(folder, "lesson.yaml");
  writeFileSync(path, text);
  // EDITOR may hold arguments, so it goes through a shell. Nothing else on the line varies.
  const { status } = spawnSync(`${editor} lesson.yaml`, { cwd: folder, shell: true, stdio: "inherit" });
  // An edit that was saved in another encoding throws here, and so stays in the file that the error names.
  const edited = status === 0 ? decodeText(readFileSync(path), path) : undefined;
  rmSync(folder, { recursive: true, force: true });
  if (edited !== undefined) return edited;
  throw new HardwonError("unavailable", `The editor (${editor}) failed.`, "Set EDITOR to one that works.");
}

const LINES_AT_EACH_END = 4;
const WIDTH = 100;

/** One screen with all that a decision needs. The lesson itself is never shortened, since that is what is approved. */
function showCard(card: ReviewCard): string {
  const { lesson, diff, failure, preparations, fix, would_fire, similar } = card;
  // A fact or a learned rule rests on something that was said, and the card carries that as its failure.
  const stated = lesson.kind === "fact" || (lesson.kind === "rule" && lesson.origin === "rule");
  const fired = `in ${would_fire.count} of ${count(would_fire.of, "recorded moment")}`;
  return [
    showLesson(lesson),
    ...labelled(
      "Waits",
      distinct([card.waits_because, ...lesson.flags.map(({ message }) => message)]).map((reason) =>
        paint("yellow", reason),
      ),
    ),
    ...labelled("Changes", diff?.split("\n").map(paintChange) ?? []),
    ...labelled(stated ? "Said" : "Failure", gistOf(failure)),
    ...preparations.flatMap((step) => labelled("Fix", gistOf(step))),
    ...labelled(preparations.length > 0 ? "Retry" : "Fix", gistOf(fix)),
    ...labelled(
      "Quotes",
      card.quotes.map(({ speaker, quotes }) => `${speaker}: "${excerpt(quotes.join(" "), 2 * WIDTH)}"`),
    ),
    ...labelled(
      "Fires",
      would_fire.of === 0
        ? []
        : [fired, ...distinct(would_fire.examples.map(({ text }) => excerpt(text, WIDTH)))],
    ),
    ...labelled(
      "Similar",
      similar.slice(0, 3).map(({ title }) => excerpt(title, WIDTH)),
    ),
  ].join("\n");
}

/** Without the lines that another line already says. */
function distinct(lines: readonly string[]): string[] {
  return [...new Set(lines)].filter((line) => !lines.some((other) => other !== line && other.includes(line)));
}

/** A line that stayed the same is left out, since the whole lesson stands above. */
function paintChange(line: string): string | false {
  if (line.startsWith("+")) return paint("green", line);
  return line.startsWith("-") && paint("red", line);
}

/** The start and the end of a step, and whatever the lesson quotes from between them. */
function gistOf(moment: ReviewCard["failure"]): string[] {
  const lines = nonBlankLines(moment?.text ?? "");
  const quoted = moment?.quotes.flatMap(nonBlankLines) ?? [];
  const quotedAt = new Set(quoted.map((quote) => lines.findIndex((line) => line.includes(quote))));
  const isShown = (index: number): boolean =>
    index < LINES_AT_EACH_END || index >= lines.length - LINES_AT_EACH_END || quotedAt.has(index);
  return lines.flatMap((line, index) => {
    if (isShown(index)) return excerpt(line, WIDTH);
    return isShown(index - 1) ? "…" : [];
  });
}

function nonBlankLines(text: string): string[] {
  return text.split("\n").flatMap((line) => line.trim() || []);
}

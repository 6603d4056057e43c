import type { Command } from "commander";
import { count } from "../../../core/wording.ts";
import type { OutputOf } from "../../../operations/catalogue.ts";
import { withFreshMemory } from "../connect.ts";
import type { GlobalOptions } from "../global-options.ts";
import { printResult } from "../output.ts";
import { showCard } from "../review/show-card.ts";
import { isInteractive } from "../terminal.ts";

interface ReviewOptions extends GlobalOptions {
  project?: string;
}

export function addReviewCommand(program: Command): void {
  program
    .command("review")
    .description(
      "Approve, edit or reject the lessons that wait, one screen each. Without a terminal it only shows them.",
    )
    .option("--project <name>", "only this project's (default: every project's)")
    .action(async (_options: unknown, command: Command) => {
      const options = command.optsWithGlobals<ReviewOptions>();
      await withFreshMemory(options, { cwd: undefined }, async (memory) => {
        const queue = await memory.reviewQueue({ project: options.project });
        if (queue.pending === 0 || !isInteractive(options)) return printResult(queue, showQueue, options);
        const { reviewSession } = await import("../review/review-session.ts");
        await reviewSession(memory, options.project);
      });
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
      : `${count(pending, "candidate")} in ${count(total_groups, "group")}. Run \`hardwon review\` in a terminal to decide.`,
  ].join("\n\n");
}

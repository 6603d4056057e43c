import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { lessonView } from "../../src/core/records/lesson-view.ts";
import { percent } from "../../src/core/wording.ts";
import { type Hardwon, open } from "../../src/index.ts";
import { estimateTokens } from "../../src/text/index.ts";
import { loadLabels } from "../replay/sessions/load-sessions.ts";

const USAGE = `Usage: npm run bench:reflection -- --data DIR --project NAME --replies FOLDER [--max-tokens N] [--verbose]
DIR holds sessions/. NAME is a project in it, or tau-bench, which has no labels.
Each run submits the replies that are new in FOLDER, and writes the next prompt there. When none is due, it scores them.`;

const { values } = parseArgs({
  options: {
    data: { type: "string" },
    project: { type: "string" },
    replies: { type: "string" },
    "max-tokens": { type: "string", default: "20000" },
    verbose: { type: "boolean", default: false },
  },
});
const { data, project, replies, verbose } = values;
if (data === undefined || project === undefined || replies === undefined) {
  console.error(USAGE);
  process.exit(2);
}

/** The prompt that waits for its reply. The store is kept beside the replies, since those name its lessons. */
interface Turn {
  number: number;
  id: string | null;
  refused: string[];
  runs: number;
}

const history = project === "tau-bench" ? join(data, project) : join(data, "sessions", project);
const file = (name: string): string => join(replies, name);
mkdirSync(replies, { recursive: true });
const memory = await open({ db: file("store.db"), project });
try {
  const last = await goOn(memory);
  if (last) await score(memory, join(data, "sessions"), last.runs);
} finally {
  await memory.close();
}

/** Takes the replies that are there, and returns the last turn once the whole history has been answered. */
async function goOn(memory: Hardwon): Promise<Turn | undefined> {
  const turn: Turn = existsSync(file("turn.json"))
    ? JSON.parse(readFileSync(file("turn.json"), "utf8"))
    : { number: 0, id: null, refused: [], runs: 0 };
  if (turn.number === 0) {
    turn.runs = (await memory.transcriptImport({ paths: [history], project })).runs;
    await memory.memoryConsolidate({ project });
  }
  for (;;) {
    let prompt: string | null = null;
    if (turn.id !== null) {
      const reply = file(`${turn.number}.reply.txt`);
      if (!existsSync(reply)) {
        console.log(`Answer ${file(`${turn.number}.prompt.txt`)} in ${reply}, and run this again.`);
        return undefined;
      }
      const submitted = await memory.reflectionSubmit({ id: turn.id, reply: readFileSync(reply, "utf8") });
      turn.refused.push(
        ...submitted.refused.map(({ title, reason }) => `${turn.number}: ${title}\n  ${reason}`),
      );
      prompt = submitted.repair;
    }
    if (prompt === null) {
      const max_tokens = Number(values["max-tokens"]);
      ({ id: turn.id, prompt } = await memory.reflectionPrepare({ project, max_tokens }));
    }
    if (turn.id !== null) writeFileSync(file(`${++turn.number}.prompt.txt`), prompt);
    writeFileSync(file("turn.json"), JSON.stringify(turn));
    if (turn.id !== null) continue;
    console.log(`${turn.refused.length} refusals, repairs included`);
    if (verbose) console.log(turn.refused.join("\n"));
    return turn;
  }
}

async function score(memory: Hardwon, sessions: string, runs: number): Promise<void> {
  const { lessons } = await memory.lessonList({ project, limit: 1000 });
  const standing = lessons.filter(({ status }) => ["candidate", "canary", "active"].includes(status));
  const drafts = standing.filter(({ learner }) => learner?.name === "reflection");
  const prompts = readdirSync(file(".")).filter((name) => name.endsWith(".prompt.txt"));
  const tokens = prompts.reduce((sum, name) => sum + estimateTokens(readFileSync(file(name), "utf8")), 0);
  console.log(`${drafts.length} drafts passed, from ${prompts.length} prompts`);
  console.log(
    `${Math.round((100 * tokens) / runs)} input tokens for each 100 sessions, at four characters a token`,
  );
  if (verbose) console.log(drafts.map((draft) => `\n${lessonView(draft).text}`).join("\n"));

  // Know-how needs no model, so it is not asked for.
  const known = loadLabels(sessions).lessons.filter(
    (each) => each.project === project && each.kind !== "knowhow",
  );
  if (known.length === 0) return;
  const arms = {
    "by the model": drafts,
    "by the rules alone": standing.filter(({ origin }) => origin === "rule"),
    "by either": standing,
  };
  for (const [arm, own] of Object.entries(arms)) {
    const advice = own.map((lesson) => `${lesson.title}\n${lessonView(lesson).advice}`).join("\n");
    const missed = known.filter(({ expect }) => !expect.some((words) => advice.includes(words)));
    const found = known.length - missed.length;
    console.log(
      `Known lessons drafted ${arm}: ${found} of ${known.length} (${percent(found / known.length)})`,
    );
    if (verbose && own === drafts) for (const { lesson } of missed) console.log(`  missed: ${lesson}`);
  }
}

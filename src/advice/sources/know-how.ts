import { isPath, isSafeToAdd } from "../../calls/index.ts";
import { documentedKey, factOf } from "../../conditions/index.ts";
import { digest } from "../../core/digest.ts";
import { type Excerpt, type History, JOBS, type Job } from "../../core/records/excerpt.ts";
import { frame } from "../../screening/index.ts";
import type { Ask, Entry, Knowledge } from "../ask.ts";

/** How many of the newest commands are read. What has not been run within them is no longer how things are done. */
const WINDOW = 1000;
const SESSIONS_NEEDED = 2;
/** A task whose name doesn't say what it is for needs more to speak for it. */
const SESSIONS_NEEDED_UNNAMED = 3;
const MOST_FOR_A_JOB = 5;
const MOST_GIVEN = 16;
/** A command counts half as much after this many later sessions, so a new tool overtakes the one that it replaced. */
const HALF_LIFE = 40;
/** A second way to run a command is given when it has this share of the first one's sessions. */
const COMMON_VARIANT = 0.3;
/** A task that is run this much less than its job's first is no part of how things are done. */
const RARE_TASK = 0.05;

type Run = Excerpt<"command">;

/** A command that keeps working in a project. */
export interface KnowHow {
  /** The same for every way of running one task in one folder. */
  id: string;
  job: Job;
  command: string;
  folder: string;
  sessions: string[];
  last_worked: string;
  /** The step in which it last worked. */
  memory_id: string;
  withdrawn: boolean;
}

/** How the project is built and checked, for a context that has no task yet, less what its own instructions say. */
export async function knowHow(knowledge: Knowledge, ask: Ask): Promise<Entry[]> {
  if (ask.about !== "context" || ask.query !== undefined) return [];
  const known = await knowHowWithStatus(knowledge);
  const given = known.filter(({ status }) => status === "offered").slice(0, MOST_GIVEN);
  const [newest] = given.toSorted((a, b) => Date.parse(b.last_worked) - Date.parse(a.last_worked));
  if (!newest) return [];

  const lines = JOBS.flatMap((job) => {
    const commands = given.filter((each) => each.job === job).map(wordCommand);
    return commands.length === 0 ? [] : `${job}: ${commands.join(", ")}`;
  });
  const title = "commands that keep working here";
  const text = frame(`${title}, unreviewed, ${newest.last_worked.slice(0, 10)}`, lines.join("\n"));
  return [{ kind: "know_how", id: newest.memory_id, title, pinned: false, text }];
}

/** A project's know-how. A command that its own instructions give is `documented`. */
export async function knowHowWithStatus(
  knowledge: Pick<Knowledge, "history" | "environment">,
): Promise<(KnowHow & { status: "offered" | "documented" | "withdrawn" })[]> {
  const known = await knowHowIn(knowledge.history);
  const facts = known.length === 0 ? {} : await knowledge.environment(known.map(factNeededBy));
  return known.map((each) => {
    const status = factOf(facts, factNeededBy(each)) === true ? "documented" : "offered";
    return { ...each, status: each.withdrawn ? "withdrawn" : status };
  });
}

/** The key of the fact that says whether the project's instructions give this command already. */
export function factNeededBy({ command }: KnowHow): string {
  return documentedKey(command.replace(/ <.*/, ""));
}

/** A project's know-how. Each job's most used command comes before any job's second. */
export async function knowHowIn(history: History): Promise<KnowHow[]> {
  const runs = await history.latest("command", WINDOW);
  if (runs.length === 0) return [];
  const withdrawn = await history.withdrawn();
  const age = new Map(sessionsOf(runs).map((session, index) => [session, index]));
  const weightOf = ({ sessions }: KnowHow): number =>
    sessions.reduce((sum, session) => sum + 0.5 ** ((age.get(session) ?? 0) / HALF_LIFE), 0);

  const harmless = runs.filter(({ details }) => details.harmless);
  const tasks = grouped(harmless, taskOf)
    .map(withoutDoubtfulFixes)
    .filter((runs) => !hasStoppedWorking(runs))
    .flatMap((runs) => {
      const [usual, ...variants] = waysToRun(runs, withdrawn);
      return usual ? { usual, variants, weight: weightOf(usual) } : [];
    })
    .sort((a, b) => b.weight - a.weight);
  const byJob = grouped(tasks, ({ usual }) => `${usual.job} ${usual.withdrawn}`).map((all) => {
    const common = all.filter(({ weight }) => weight >= RARE_TASK * all[0].weight);
    return [...common.map(({ usual }) => usual), ...common.flatMap(({ variants }) => variants)];
  });
  return Array.from({ length: MOST_FOR_A_JOB }, (_, rank) => byJob.flatMap((all) => all[rank] ?? [])).flat();
}

/** `pnpm run test` and `pnpm test` are one task, and so are `python3 check.py` and `./check.py`. */
function taskOf({ details }: Run): string {
  return `${details.folder} ${details.head.replace(" run ", " ").replace(/^(?:(?:python3?|bash|sh) )?(?:\.\/)?/, "")}`;
}

function wordCommand({ command, folder }: KnowHow): string {
  return `\`${command}\`${folder === "" ? "" : ` in ${folder}/`}`;
}

/**
 * An option that mostly comes in to turn a failure into a pass is a fix, and may be a way round the check. Unless it is known
 * to be safe, the runs that have it say nothing about how things are done. `runs` are newest first.
 */
function withoutDoubtfulFixes(runs: readonly Run[]): Run[] {
  const broughtIn = runs.flatMap((run, index) => {
    const before = runs[index + 1];
    if (!worked(run) || !before || worked(before) || before.session_id !== run.session_id) return [];
    return wordsOf(run).filter(
      (word, at, words) => !wordsOf(before).includes(word) && !isSafeToAdd(word, words[at - 1] ?? ""),
    );
  });
  const doubtful = [...new Set(broughtIn)].filter((word) => {
    const users = sessionsOf(runs.filter((run) => wordsOf(run).includes(word)));
    return broughtIn.filter((each) => each === word).length >= users.length / 2;
  });
  return runs.filter((run) => !wordsOf(run).some((word) => doubtful.includes(word)));
}

/** Since it last worked, the usual form of it could not start, or it has failed in several sessions. */
function hasStoppedWorking(runs: readonly Run[]): boolean {
  const lastWorked = runs.findIndex(worked);
  if (lastWorked < 0) return true;
  const since = runs.slice(0, lastWorked);
  const forms = new Set(runs.filter(worked).map(formOf));
  const isBroken = since.some((run) => run.details.result === "broken" && forms.has(formOf(run)));
  return isBroken || sessionsOf(since).length > SESSIONS_NEEDED;
}

/** The usual way to run one task, and a second one if that is common and has an option of its own. */
function waysToRun(runs: readonly Run[], withdrawn: readonly string[]): KnowHow[] {
  const working = runs.filter(worked);
  const needed = working[0]?.details.job === "other" ? SESSIONS_NEEDED_UNNAMED : SESSIONS_NEEDED;
  if (sessionsOf(working).length < needed) return [];
  const general = withoutOneOffs(working);
  const [usual = [], ...others] = grouped(general, formOf).sort(
    (a, b) => sessionsOf(b).length - sessionsOf(a).length || formOf(a[0]).length - formOf(b[0]).length,
  );
  const [first] = usual;
  if (!first) return [];
  const enough = Math.max(needed, COMMON_VARIANT * sessionsOf(usual).length);
  const isOwnOption = (word: string): boolean => /^-|=/.test(word) && !wordsOf(first).includes(word);
  const second = others.find((way) => sessionsOf(way).length >= enough && wordsOf(way[0]).some(isOwnOption));

  const { job, folder } = first.details;
  const id = `how_${digest(taskOf(first)).slice(0, 12)}`;
  const describe = (run: Run, evidence: readonly Run[]): KnowHow => ({
    ...{ id, job, folder, command: formOf(run), sessions: sessionsOf(evidence) },
    last_worked: (evidence[0] ?? run).observation_date,
    memory_id: (evidence[0] ?? run).memory_id,
    withdrawn: withdrawn.includes(id),
  });
  return [describe(first, working), ...(second ? [describe(second[0], second)] : [])];
}

/** A word that only a few of a task's sessions used belongs to their work: `cargo test -p cart` gives `-p <name>`. */
function withoutOneOffs(runs: readonly Run[]): Run[] {
  const users = new Map<string, Set<string>>();
  for (const run of runs) {
    for (const word of wordsOf(run)) users.set(word, (users.get(word) ?? new Set()).add(run.session_id));
  }
  const enough = Math.max(SESSIONS_NEEDED, (COMMON_VARIANT * sessionsOf(runs).length) / 2);
  const recurs = (word = ""): boolean => (users.get(word)?.size ?? 0) >= enough;
  return runs.map((run) => {
    const after = run.details.after
      .flatMap((word, index, words) => {
        if (recurs(word) || word === "<path>") return word;
        const option = words[index - 1];
        return /^-|=/.test(word) || (option?.startsWith("-") && !recurs(option))
          ? []
          : isPath(word)
            ? "<path>"
            : "<name>";
      })
      .filter((word, index, words) => !isRepeatedOperand(word, words.slice(0, index)));
    const before = run.details.before.filter((word) => recurs(word));
    return { ...run, details: { ...run.details, before, after } };
  });
}

/** `<path> <path>` says no more than `<path>`, unless the first is an option's value. */
function isRepeatedOperand(word: string, before: readonly string[]): boolean {
  return word.startsWith("<") && word === before.at(-1) && !before.at(-2)?.startsWith("-");
}

function worked({ details }: Run): boolean {
  return details.result === "passed" || details.result === "ran";
}

function wordsOf({ details }: Run): string[] {
  return [...details.before, details.head, ...details.after];
}

function formOf(run: Run): string {
  return wordsOf(run).join(" ");
}

function sessionsOf(runs: readonly Run[]): string[] {
  return [...new Set(runs.map(({ session_id }) => session_id))];
}

function grouped<Item>(items: readonly Item[], keyOf: (item: Item) => string): [Item, ...Item[]][] {
  const groups = new Map<string, [Item, ...Item[]]>();
  for (const item of items) if (!groups.get(keyOf(item))?.push(item)) groups.set(keyOf(item), [item]);
  return [...groups.values()];
}

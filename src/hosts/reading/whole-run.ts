import { basename, dirname } from "node:path";
import { type Fields, fieldsOf, stringOf, timeOf } from "../../core/fields.ts";
import type { ProjectIdentity } from "../../core/records/project.ts";
import type { Run, RunOutcome } from "../../core/records/run.ts";
import { RunBuilder, shortDigest } from "./run-builder.ts";

const INSTANCE_ID = /^([\w.-]{1,100}?)__([\w.-]{1,200})-i?\d+$/;
/** No owner has two hyphens in a row, so what comes before those was added to the file's name. */
const INSTANCE_IN_NAME = /(?<=^|--)(?:(?!--)[\w.-]){1,64}?__[\w.-]+-i?\d+$/;
const PLAIN_NAME = /^(?:traj|trajectory|transcript|messages|output|run|agent)$/i;

/**
 * Reads a run that one document holds whole. Such formats have no id that is sure to be unique, so the run is
 * known by its content: two attempts at one task are two runs, and a copy or a longer version is the same one.
 */
export function wholeRun(
  source: string,
  document: Fields,
  path: string,
  fill: (run: RunBuilder) => void,
): Run[] {
  const about = { ...fieldsOf(document.info), ...fieldsOf(document.metadata), ...document };
  const label = labelOf(path);
  const instance = stringOf(about.instance_id, INSTANCE_IN_NAME.exec(label)?.[0]);
  const name = stringOf(about.session_id, about.conversation_id, about.run_id, instance, about.id);
  const builder = new RunBuilder({
    source,
    session_id: name ?? "",
    named_by: name === undefined ? "nothing" : "task",
    label: instance ?? taskLabel(about) ?? label,
    project: projectOf(about, instance),
    outcome: outcomeIn(about) ?? "unknown",
    started_at: timeOf(about.started_at, about.created_at, about.timestamp, about.created),
  });
  fill(builder);
  return builder.takePart().map((run) => {
    const thread = shortDigest(run.events.map((event) => [event.key, event.type === "step" && event.output]));
    return { ...run, thread, session_id: name ?? `${source}-${thread.slice(0, 12)}` };
  });
}

/** The file's name without its endings, or its folder's where a harness gives every file the same name. */
export function labelOf(path: string): string {
  const name = basename(path).replace(/(?:\.(?:traj|jsonl?|ndjson|gz)){1,3}$/i, "");
  return PLAIN_NAME.test(name) && dirname(path) !== path ? labelOf(dirname(path)) : name;
}

function taskLabel({ task_id, trial }: Fields): string | undefined {
  if (typeof task_id !== "string" && typeof task_id !== "number") return undefined;
  return typeof trial === "number" ? `${task_id}/${trial}` : String(task_id);
}

function projectOf(about: Fields, instance: string | undefined): ProjectIdentity {
  const [, owner, repository] = INSTANCE_ID.exec(instance ?? "") ?? [];
  const name = stringOf(about.project, about.repo, owner && `${owner}/${repository}`);
  return name === undefined ? {} : { name };
}

/** The fields that a harness reports its verdict in. An exit status such as "submitted" is the agent's own claim. */
export const VERDICT_FIELDS = [
  "outcome",
  "resolved",
  "is_resolved",
  "verdict",
  "success",
  "succeeded",
  "passed",
  "reward",
];

const WORDS: [RunOutcome, RegExp][] = [
  [
    "succeeded",
    /^(?:succeeded|success(?:ful)?|resolved|solved|pass(?:ed)?|true|yes|y|t|ok|wahr|vrai|verdadero)$/,
  ],
  ["failed", /^(?:fail(?:ed|ure)?|un(?:re)?solved|not_resolved|error|false|no|n|f|falsch|faux|falso)$/],
  ["rolled_back", /^rolled_back$/],
  ["reverted", /^reverted$/],
  ["unknown", /^(?:unknown|none|null|n\/?a|nan|)$/],
];

export function outcomeIn(fields: Fields, names: readonly string[] = VERDICT_FIELDS): RunOutcome | undefined {
  const outcomes = names.map((name) => outcomeOf(fields[name])).filter((outcome) => outcome !== undefined);
  // An empty cell under one name doesn't hide the verdict under another.
  return outcomes.find((outcome) => outcome !== "unknown") ?? outcomes[0];
}

/** Reads a verdict as a word, a truth value or a reward. Partial credit is a failure. */
export function outcomeOf(verdict: unknown): RunOutcome | undefined {
  if (!["string", "number", "boolean"].includes(typeof verdict)) return undefined;
  const word = String(verdict).trim().toLowerCase();
  if (/^-?\d+(?:[.,]\d+)?(?:e[+-]?\d+)?$/.test(word))
    return Number(word.replace(",", ".")) >= 1 ? "succeeded" : "failed";
  return WORDS.find(([, words]) => words.test(word.replace(/[ -]/g, "_")))?.[0];
}

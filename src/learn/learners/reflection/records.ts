import { readCall, roleOf } from "../../../calls/index.ts";
import type { StoredMemory } from "../../../core/ports/memory-records.ts";
import type { StoreReader } from "../../../core/ports/store.ts";
import type { Deed, StoredPrecedent } from "../../../core/records/precedent.ts";
import { type RecordedRun, type RecordedStep, SHELL_TOOL } from "../../../core/records/run.ts";
import { count, excerpt } from "../../../core/wording.ts";
import { reviewText } from "../../../screening/index.ts";

/** Where one numbered record of a digest comes from. It is ids alone, so keeping it keeps nobody's words. */
export interface Pointer {
  /**
   * `message`: the memories of one thing that people said. `failure`: the precedents of one diagnostic.
   * `contrast`: a run that failed, and one that succeeded at the same task.
   */
  type: "message" | "failure" | "contrast";
  ids: string[];
}

/** One record of a digest, as the store has it now. */
export type DigestRecord = {
  /** What the model reads. */
  text: string;
} & (
  | { type: "message"; messages: StoredMemory[] }
  | { type: "failure"; shown: StoredPrecedent[]; precedents: StoredPrecedent[] }
  | { type: "contrast"; runs: { run: RecordedRun; steps: RecordedStep[] }[] }
);

const LONGEST = { message: 420, document: 140, action: 60, error: 220, call: 160, hunk: 320, task: 240 };
/** A longer message, or one with headings, is a plan or a pasted document, and is about its own task. */
const DOCUMENT = /^#{1,4} |^[\s\S]{2000}/m;
const MOST_DEEDS = 2;
const MOST_STEPS = 8;
const EVENTS_LOOKED_BACK = 3;

/** Undefined once all that it pointed to has been erased or retracted. */
export function readRecord(store: StoreReader, { type, ids }: Pointer): Promise<DigestRecord | undefined> {
  return { message: readMessage, failure: readFailure, contrast: readContrast }[type](store, ids);
}

/** A person's words, cut to what a digest has room for. */
export function gistOf(message: string): string {
  return excerpt(message, DOCUMENT.test(message) ? LONGEST.document : LONGEST.message);
}

async function readMessage(store: StoreReader, ids: string[]): Promise<DigestRecord | undefined> {
  const messages = (await store.memories.get(ids)).filter(({ state }) => state === "visible");
  const [first] = messages;
  if (!first) return undefined;
  const sessions = new Set(messages.map(({ session_id }) => session_id)).size;
  const occasion = sessions > 1 ? `in ${sessions} sessions` : await occasionOf(store, first);
  return { type: "message", messages, text: `${occasion && `(${occasion}) `}${gistOf(first.text)}` };
}

/** What a message answered: "after Edit src/app.ts", or "stopping $ npm install". A look at something is left out. */
async function occasionOf({ memories }: StoreReader, message: StoredMemory): Promise<string> {
  if (message.session_id === null) return "";
  const earlier = await memories.list({
    ...{ session_id: message.session_id, project_id: message.project_id ?? undefined, kinds: ["episode"] },
    ...{ before: message.sequence, newest_first: true, limit: EVENTS_LOOKED_BACK },
  });
  if (earlier.length === 0) return "new session";
  const action = earlier.find(({ role, origin }) => role === "tool" || origin === "person");
  if (action?.role !== "tool") return "";
  const [call = ""] = action.text.split("\n", 1);
  const { tool, aborted } = action.metadata;
  const invocations = readCall({ tool: String(tool), input: { command: call.slice(2) } });
  if (!aborted && invocations.every((each) => roleOf(each) === "looks")) return "";
  const file = /"(?:file_?)?path":"[^"]*?([^"/\\]+)"/.exec(call)?.[1] ?? "";
  const named = tool === SHELL_TOOL ? call : `${tool} ${file}`;
  return `${aborted ? "stopping" : "after"} ${excerpt(named, LONGEST.action)}`;
}

async function readFailure(store: StoreReader, ids: string[]): Promise<DigestRecord | undefined> {
  const found = await Promise.all(ids.map((id) => store.precedents.list({ id }, 1)));
  const precedents = found.flat();
  const [first] = precedents;
  if (!first) return undefined;
  // A second example shows what varies, so it is one in other words, or else one that was fixed in another way.
  const alike = precedents.filter(({ ending }) => ending === first.ending);
  const second =
    alike.find(({ wording }) => wording !== first.wording) ??
    alike.find((other) => tell(other).slice(2).join() !== tell(first).slice(2).join());
  const shown = second ? [first, second] : [first];
  const sessions = count(new Set(precedents.map(({ session_id }) => session_id)).size, "session");
  const fixed = precedents.filter(({ ending }) => ending === "fixed").length;
  const heading = `Met in ${sessions}, ${fixed === 0 ? "never fixed" : `fixed in ${fixed}`}`;
  return { type: "failure", precedents, shown, text: [heading, ...shown.flatMap(tell)].join("\n  ") };
}

function tell({ call, error, deeds, proof, ending }: StoredPrecedent): string[] {
  const verb = ending === "fixed" ? "then" : "tried in vain";
  const isTheFix = proof?.changed || (ending === "fixed" && deeds.length === 0);
  return [
    `call: ${excerpt(call, LONGEST.call)}`,
    `error: ${fromTool(error)}`,
    ...deeds.slice(0, MOST_DEEDS).map((deed) => `${verb}: ${wordDeed(deed)}`),
    ...(proof && isTheFix ? [`worked: ${excerpt(proof.call, LONGEST.call)}`] : []),
  ];
}

function wordDeed(deed: Deed): string {
  if (deed.did === "call") return excerpt(deed.call, LONGEST.call);
  const changed = deed.hunk.split("\n").filter((line) => /^[-+]/.test(line));
  const room = LONGEST.hunk / 2;
  const side = (sign: string): string =>
    excerpt(changed.flatMap((line) => (line.startsWith(sign) ? line.slice(1) : [])).join(" "), room);
  return `edit ${deed.file}: «${side("-")}» became «${side("+")}»`;
}

async function readContrast(store: StoreReader, ids: string[]): Promise<DigestRecord | undefined> {
  const runs = [];
  for (const run of await store.runs.get(ids)) runs.push({ run, steps: await store.runs.steps(run.id) });
  const [first, second] = runs;
  if (!first || !second) return undefined;
  const lines = runs.flatMap(({ run, steps }) => [
    `A run that ${run.outcome === "succeeded" ? "succeeded" : "failed"}:`,
    ...steps
      .filter((step) => !step.ok || readCall(step).some((call) => roleOf(call) !== "looks"))
      .slice(-MOST_STEPS)
      .map((step) => `  ${wordStep(step)}`),
  ]);
  const task = `Task: ${excerpt(first.run.task, LONGEST.task)}`;
  return { type: "contrast", runs, text: [task, ...lines].join("\n  ") };
}

export function wordStep({ tool, input, ok, output }: RecordedStep): string {
  const call = tool === SHELL_TOOL ? String(Object(input).command) : `${tool} ${JSON.stringify(input)}`;
  return `${excerpt(call, LONGEST.call)}${ok ? "" : ` → ${fromTool(output)}`}`;
}

/** Anyone can make a tool print anything, so words that would steer their reader are not passed on. */
function fromTool(output: string): string {
  const text = excerpt(output, LONGEST.error);
  return reviewText(text).length === 0 ? text : "(withheld by the security check)";
}

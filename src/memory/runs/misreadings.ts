import type { Context } from "../../core/context.ts";
import { canonicalJson } from "../../core/digest.ts";
import { type RecordedRun, type Run, SHELL_TOOL, type Step, type StepEvent } from "../../core/records/run.ts";
import { screenEvent } from "./screen-run.ts";

/** A stored event that a transcript contradicts. */
export interface Misreading {
  key: string;
  memory_id: string;
  /** A step's place in its run, which its new reading takes. */
  position?: number;
}

/**
 * What a hook or an earlier reader stored of this run, and its transcript shows to be wrong: a call that ended
 * otherwise or was another command, and what is no event at all.
 */
export async function findMisreadings({ store }: Context, run: Run, run_id: string): Promise<Misreading[]> {
  const read = new Map(run.events.map((event) => [event.key, event]));
  const marks = await store.runs.marks([run_id], [...new Set([...read.keys(), ...(run.void_keys ?? [])])]);
  const episodes = await store.memories.get(marks.map(({ memory_id }) => memory_id));
  const visible = new Set(episodes.flatMap(({ id, state }) => (state === "visible" ? id : [])));
  const steps = new Map(
    (await store.summaries.runEntries(episodes)).map((entry) => [entry.memory_id, entry.step]),
  );
  return marks.flatMap(({ key, memory_id, pending }) => {
    const [stored, event] = [steps.get(memory_id), read.get(key)];
    if (!visible.has(memory_id)) return [];
    if (!event) return { key, memory_id };
    const isWrong = stored && !pending && event.type === "step" && contradicts(event, stored);
    return isWrong ? { key, memory_id, position: stored.position } : [];
  });
}

/** Hooks and transcripts word the same output and the same edit differently, so neither is compared. */
function contradicts(read: StepEvent, stored: Step): boolean {
  // A transcript that doesn't tell how a command ended takes nothing from a hook that saw it fail.
  if (read.pending || (read.aborted && read.exit_code === undefined && stored.exit_code)) return false;
  const ending = ({ tool, ok, aborted }: Step): string =>
    `${tool === SHELL_TOOL} ${aborted ? "aborted" : ok}`;
  if (ending(read) !== ending(stored)) return true;
  const isOther = ({ input }: Step): boolean => canonicalJson(input) !== canonicalJson(stored.input);
  return read.tool === SHELL_TOOL && isOther(read) && isOther(screenEvent({ ...read, output: "" }));
}

/**
 * Takes these memories out of their run and retracts them, with the facts and summaries drawn from them. The lessons
 * that may rest on them are judged by the next consolidation, once it has learned from the new reading.
 */
export async function retractMisread(context: Context, run: RecordedRun, misread: string[]): Promise<void> {
  const { runs, memories, derivations, state, audit } = context.store;
  const retracted = new Set(misread);
  const cases = new Set<string>();
  for (let sources = misread; sources.length > 0; ) {
    const derived = (await derivations.derivedFrom(sources)).map(({ derived_id }) => derived_id);
    sources = (await memories.get(derived)).flatMap(({ id }) => (retracted.has(id) ? [] : id));
    for (const id of sources) retracted.add(id);
    for (const id of derived) if (id.startsWith("case_")) cases.add(id);
  }
  await runs.removeEvents(misread);
  await memories.setState([...retracted], "retracted");

  // A lesson cites a failure, and what was misread may be that failure's fix.
  const beside = (await derivations.sourcesOf([...cases])).map(({ source_id }) => source_id);
  const doubted = new Set([...(await doubtedEvidence(context, run.project_id)), ...retracted, ...beside]);
  await state.set(doubtsOf(run.project_id), [...doubted]);
  await audit.append({
    at: context.now().toISOString(),
    action: "run_corrected",
    subject_id: run.id,
    payload: { memory_ids: misread },
  });
}

/** The memories of a project that have meant something else since lessons were last drawn from it. */
export async function doubtedEvidence({ store }: Context, project_id: string | null): Promise<string[]> {
  return (await store.state.get<string[]>(doubtsOf(project_id))) ?? [];
}

/** Notes that the lessons which rest on these memories have been judged. */
export async function settleDoubts(
  context: Context,
  project_id: string | null,
  judged: string[],
): Promise<void> {
  const settled = new Set(judged);
  const left = (await doubtedEvidence(context, project_id)).filter((id) => !settled.has(id));
  await context.store.state.set(doubtsOf(project_id), left);
}

function doubtsOf(project_id: string | null): string {
  return `doubted_evidence:${project_id ?? "none"}`;
}

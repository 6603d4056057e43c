import { type Context, inTransaction } from "../core/context.ts";
import { digest } from "../core/digest.ts";
import { HardwonError } from "../core/errors.ts";
import type { ModelRequest } from "../core/ports/model.ts";
import type { Lesson } from "../core/records/lesson.ts";
import { learnerVersion } from "../core/records/lesson-content.ts";
import type { OwnerFilter } from "../core/records/owner.ts";
import { RELEASED } from "../gate/index.ts";
import { askModel, lastKnownFacts, readReply } from "../memory/index.ts";
import { maskSecrets } from "../screening/index.ts";
import { estimateTokens } from "../text/index.ts";
import { type Due, dueRecords, type Read, type Scope } from "./learners/reflection/due.ts";
import { notesPrompt, recordNotes } from "./learners/reflection/notes.ts";
import {
  type Background,
  digestPrompt,
  type Records,
  repairPrompt,
  replySchema,
} from "./learners/reflection/prompt.ts";
import { type DigestRecord, type Pointer, readRecord } from "./learners/reflection/records.ts";
import { type Answer, reflection } from "./learners/reflection/reflection.ts";
import { runLearner } from "./run-learner.ts";

export interface Prepared {
  /** Null when nothing is new. */
  id: string | null;
  prompt: string;
  project: string | null;
  /** How many more digests are due. */
  remaining: number;
  /** The tokens of this digest and of those, about. */
  total_tokens: number;
}

export interface Submitted {
  created: Lesson[];
  refused: { title: string; reason: string }[];
  /** The learner's, under which all of this can be rolled back. */
  version: string;
  /** How many facts and session summaries were recorded. */
  facts: number;
  summaries: number;
  /** A prompt that lets the model mend its refused drafts, once. */
  repair: string | null;
}

/** A digest that was handed out. */
interface Handed {
  id: string;
  scope: string;
  pointers: Pointer[];
  read: Read;
  /** How many more replies it takes: the answer, and one repair. */
  replies_left: number;
}

/** What is kept of one project's reflections, but for how far its messages were read. */
interface Ledger {
  /** By the name of a scope. */
  subjects: Record<string, Read["subjects"]>;
  handed: Handed[];
}

const NOTHING_READ: Read = { messages: 0, subjects: {} };
/** Several users' digests of one project may be with their models at once. */
const MOST_HANDED = 16;
const MOST_PRECEDENTS_REPLAYED = 5000;
/** For a record's number and its line break. */
const TOKENS_AROUND = 3;

/** The next digest within the filter. It stays due until a reply to it has been read, so asking again gives it again. */
export async function prepareReflection(
  context: Context,
  filter: OwnerFilter,
  max_tokens: number,
): Promise<Prepared> {
  const prepared: Prepared = { id: null, prompt: "", project: null, remaining: 0, total_tokens: 0 };
  for (const scope of await scopesIn(context, filter)) {
    const read = await readIn(context, scope.project_id, nameOf(scope));
    let due = await dueRecords(context.store, scope, read);
    if (due.length === 0) continue;
    const background = await backgroundOf(context, scope.project_id, [scope.user_id]);
    const notes = await notesPrompt(context, scope);
    const preamble = estimateTokens(digestPrompt(background, new Map()) + notes);
    // However many lessons are known, a digest gets ahead.
    const room = Math.max(max_tokens - preamble, max_tokens / 4);
    if (prepared.id === null) {
      const { taken, records } = await fill(context, due, room);
      prepared.id = await handOut(context, scope, read, taken);
      prepared.prompt = maskSecrets(digestPrompt(background, records) + notes);
      prepared.project = typeof background.facts.project === "string" ? background.facts.project : null;
      prepared.total_tokens = estimateTokens(prepared.prompt);
      due = due.slice(taken.length);
    }
    const tokens = due.reduce((sum, each) => sum + each.tokens, 0);
    prepared.remaining += Math.ceil(tokens / room);
    prepared.total_tokens += tokens + Math.ceil(tokens / room) * preamble;
  }
  return prepared;
}

/** Checks each draft in a model's reply, and sends what passes to the gate. An unreadable reply changes nothing. */
export async function submitReflection(
  context: Context,
  { id, reply: text, model }: { id: string; reply: string; model: string },
): Promise<Submitted> {
  const project_id = projectOfDigest(id) ?? null;
  const handed = (await ledgerOf(context, project_id)).handed.find((each) => each.id === id);
  if (!handed || handed.replies_left === 0) throw notDue(id, handed !== undefined);
  const reply = readReply({ text, tokens: 0 }, replySchema);

  const records = new Map<number, DigestRecord>();
  for (const [index, pointer] of handed.pointers.entries()) {
    const record = await readRecord(context.store, pointer);
    if (record) records.set(index + 1, record);
  }
  const background = await backgroundOf(context, project_id, [...records.values()].flatMap(speakersIn));
  const refused: Parameters<Answer["refuse"]>[0][] = [];
  const learner = reflection(maskSecrets(model));
  const version = learnerVersion(learner);
  const proposals = await runLearner(context, learner, {
    ...{ ...background, project_id, reply, records },
    precedents: await context.store.precedents.list({ project_id }, MOST_PRECEDENTS_REPLAYED),
    refuse: (refusal) => refused.push(refusal),
  });
  // A repair is asked only for lessons.
  const noted = await recordNotes(context, handed.replies_left > 1 ? reply : {}, {
    project_id,
    records: [...records.values()],
    version,
  });

  const mendable = handed.replies_left > 1 ? refused.filter((each) => each.mendable) : [];
  await markRead(context, project_id, { ...handed, replies_left: Math.min(1, mendable.length) });
  const repair = mendable.length > 0 && repairPrompt(background, citedBy(mendable, records), mendable);
  return {
    ...noted,
    version,
    created: proposals.filter(({ created }) => created).map(({ lesson }) => lesson),
    refused: [...refused.map(({ title, reason }) => ({ title, reason })), ...noted.refused],
    repair: repair ? maskSecrets(repair) : null,
  };
}

/** The configured model's reply to a digest, within the day's cap. Throws a `ModelError` unless it can be read. */
export async function askForDrafts(context: Context, request: ModelRequest): Promise<string> {
  return JSON.stringify(await askModel(context, request, replySchema));
}

/** Makes all of a project's history due again, for another model or prompt to read. */
export function reflectAnew(outer: Context, project_id: string | null): Promise<void> {
  return changeLedger(outer, project_id, async ({ subjects }, { store }) => {
    for (const scope of Object.keys(subjects)) await store.state.set(markName(project_id, scope), 0);
    return { subjects: {}, handed: [] };
  });
}

/** A digest's id names its project, so that a token can be held to its own. Undefined for any other text. */
export function projectOfDigest(id: string): string | null | undefined {
  const project_id = /^dig_[\da-f]{16}\.(.+)$/.exec(id)?.[1];
  return project_id === "none" ? null : project_id;
}

async function scopesIn({ store, actor }: Context, filter: OwnerFilter): Promise<Scope[]> {
  const { project_id, agent_id, session_id, user_id = actor.user ?? undefined } = filter;
  const projects =
    project_id === undefined ? [...(await store.projects.list()).map(({ id }) => id), null] : [project_id];
  return projects.map((project_id) => ({ project_id, user_id, agent_id, session_id }));
}

function speakersIn(record: DigestRecord): (string | null)[] {
  return record.type === "message" ? record.messages.map(({ user_id }) => user_id) : [];
}

/** The lessons in it are everyone's, and those of `users`. */
async function backgroundOf(
  context: Context,
  project_id: string | null,
  users: readonly (string | null | undefined)[],
): Promise<Background> {
  const { projects, lessons } = context.store;
  const project = project_id === null ? undefined : await projects.get(project_id);
  const known = await lessons.list({ project_id, status: [...RELEASED, "candidate", "rejected"] });
  return {
    facts: project ? { project: project.name, ...(await lastKnownFacts(context, project)) } : {},
    lessons: known
      .filter(
        (each) => each.project_id === project_id && (each.user_id === null || users.includes(each.user_id)),
      )
      // Words that failed the security check are shown to no model.
      .filter(({ checks }) => checks.security.verdict !== "failed"),
  };
}

/** Takes records in order while there is room, and always the first. */
async function fill(
  { store }: Context,
  due: readonly Due[],
  room: number,
): Promise<{ taken: Due[]; records: Records }> {
  const taken: Due[] = [];
  const records = new Map<number, DigestRecord>();
  let tokens = 0;
  for (const each of due) {
    const record = await readRecord(store, each.pointer);
    tokens += estimateTokens(record?.text ?? "") + TOKENS_AROUND;
    if (tokens > room && taken.length > 0) break;
    taken.push(each);
    if (record) records.set(taken.length, record);
  }
  return { taken, records };
}

async function handOut(context: Context, scope: Scope, before: Read, taken: readonly Due[]): Promise<string> {
  const pointers = taken.map(({ pointer }) => pointer);
  const read = taken.reduce((sum, each) => joined(sum, each.read), NOTHING_READ);
  const id = `dig_${digest([nameOf(scope), before, pointers]).slice(0, 16)}.${scope.project_id ?? "none"}`;
  await changeLedger(context, scope.project_id, async (ledger) => ({
    ...ledger,
    handed: withHanded(ledger, { id, scope: nameOf(scope), pointers, read, replies_left: 2 }),
  }));
  return id;
}

function markRead(outer: Context, project_id: string | null, handed: Handed): Promise<void> {
  const kept = handed.replies_left > 0 ? handed : { ...handed, pointers: [], read: NOTHING_READ };
  return changeLedger(outer, project_id, async (ledger, context) => {
    const { messages, subjects } = joined(await readIn(context, project_id, handed.scope), handed.read);
    await context.store.state.set(markName(project_id, handed.scope), messages);
    return { subjects: { ...ledger.subjects, [handed.scope]: subjects }, handed: withHanded(ledger, kept) };
  });
}

async function readIn(context: Context, project_id: string | null, scope: string): Promise<Read> {
  return {
    messages: (await context.store.state.get<number>(markName(project_id, scope))) ?? 0,
    subjects: (await ledgerOf(context, project_id)).subjects[scope] ?? {},
  };
}

function withHanded({ handed }: Ledger, one: Handed): Handed[] {
  return [...handed.filter(({ id }) => id !== one.id), one].slice(-MOST_HANDED);
}

function joined(read: Read, { messages = 0, subjects }: Partial<Read>): Read {
  return { messages: Math.max(read.messages, messages), subjects: { ...read.subjects, ...subjects } };
}

function citedBy(refused: readonly { item: unknown }[], records: Records): Records {
  const cited = refused.flatMap(({ item }) => [Object(item).evidence].flat());
  const numbers = new Set(cited.map((evidence) => Number(Object(evidence).record)));
  return new Map([...records].filter(([number]) => numbers.has(number)));
}

function nameOf({ user_id, agent_id, session_id }: Scope): string {
  return digest([user_id ?? null, agent_id ?? null, session_id ?? null]).slice(0, 12);
}

/** Named as every learner's mark is, so that a restore renumbers it, and a merge of projects clears it. */
function markName(project_id: string | null, scope: string): string {
  return `messages_read:reflection:${project_id ?? "none"}:${scope}`;
}

function ledgerName(project_id: string | null): string {
  return `digests_read:${project_id ?? "none"}`;
}

async function ledgerOf({ store }: Context, project_id: string | null): Promise<Ledger> {
  return (await store.state.get<Ledger>(ledgerName(project_id))) ?? { subjects: {}, handed: [] };
}

function changeLedger(
  outer: Context,
  project_id: string | null,
  change: (ledger: Ledger, context: Context) => Promise<Ledger>,
): Promise<void> {
  return inTransaction(outer, async (context) => {
    await context.store.lock("reflections");
    const changed = await change(await ledgerOf(context, project_id), context);
    await context.store.state.set(ledgerName(project_id), changed);
  });
}

function notDue(id: string, isAnswered: boolean): HardwonError {
  const hint = "reflection_prepare gives the digest that is due now.";
  return isAnswered
    ? new HardwonError("conflict", `The digest ${id} has been answered already.`, hint)
    : new HardwonError("not_found", `There is no digest ${id}.`, hint);
}

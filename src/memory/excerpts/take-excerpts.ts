import { type Context, inTransaction } from "../../core/context.ts";
import type { StoredMemory } from "../../core/ports/memory-records.ts";
import type { ExcerptContent, NewExcerpt } from "../../core/records/excerpt.ts";
import type { OwnerFilter } from "../../core/records/owner.ts";
import { reviewLesson, reviewText, withoutFrames } from "../../screening/index.ts";
import { distinctTermsOf } from "../../text/index.ts";
import { SUMMARIES_LOCK } from "../summaries/open-items.ts";
import { type MessageTurn, type StepTurn, type Turn, turnsOf } from "../summaries/turns.ts";
import { notesIn, reportIn, requestIn } from "./read-words.ts";
import { workIn } from "./read-work.ts";

const PAGE = 1000;
const MOST_TERMS = 60;
/** How many of a user's latest sessions in a backlog get a recap. The spare ones stand in when the last is erased. */
const RECAPPED = 5;

/** Most drafts lose their slot to a later one, so only those that stay are worded and screened. */
interface Draft {
  source: StoredMemory;
  kind: ExcerptContent["kind"];
  slot: string;
  content(): ExcerptContent;
}

/** Takes the excerpts of the project's episodes that were written since the last time. */
export async function takeExcerpts(context: Context, project_id: string | null): Promise<void> {
  const { state, memories } = context.store;
  const mark = `messages_read:excerpts:${project_id ?? "none"}`;
  const owner = { project_id: project_id ?? "", or_no_project: project_id === null };
  const passed = new Set<string>();
  let overtaken: Set<string> | undefined;
  for (;;) {
    const after = (await state.get<number>(mark)) ?? 0;
    const episodes = await memories.list({ ...owner, kinds: ["episode"], after, limit: PAGE });
    const through = episodes.at(-1)?.sequence;
    if (through === undefined) return;
    if (episodes.length === PAGE) overtaken ??= await overtakenSessions(context, owner);
    const drafts = (await turnsOf(context, episodes)).flatMap(draftsOf);
    const excerpts = excerptsOf(
      drafts.flatMap((each) => (overtaken?.has(keyOf(each.source)) ? withoutRecap(each) : each)),
      passed,
    );

    await inTransaction(context, async ({ store }) => {
      await store.lock(SUMMARIES_LOCK);
      // Another process may have read further meanwhile, or erased some of these memories.
      if (((await store.state.get<number>(mark)) ?? 0) !== after) return;
      const visible = await store.summaries.visible(excerpts.map(({ memory_id }) => memory_id));
      await store.excerpts.put(excerpts.filter(({ memory_id }) => visible.has(memory_id)));
      await store.state.set(mark, through);
    });
  }
}

/** Lets the texts of one `retain` answer the very next prompt, with no consolidation between. */
export async function takeNotes({ store }: Context, written: readonly StoredMemory[]): Promise<void> {
  const spoken = written.filter(({ role }) => role === null || role === "user");
  await store.excerpts.put(excerptsOf(spoken.flatMap((each) => noteDrafts(each, withoutFrames(each.text)))));
}

/** Screening is most of the work, and of a long history only the last sessions can ever be recapped. */
async function overtakenSessions({ store }: Context, owner: OwnerFilter): Promise<Set<string>> {
  const sessions = await store.summaries.sessions(owner);
  const later = new Map<string | null, number>();
  const overtaken = new Set<string>();
  for (const session of sessions.sort((a, b) => Date.parse(b.ended_at) - Date.parse(a.ended_at))) {
    const count = later.get(session.user_id) ?? 0;
    if (count >= RECAPPED) overtaken.add(keyOf(session));
    later.set(session.user_id, count + 1);
  }
  return overtaken;
}

function keyOf({ user_id, session_id }: Pick<StoredMemory, "user_id" | "session_id">): string {
  return JSON.stringify([user_id, session_id]);
}

/** A request's terms still show which words are the project's everyday ones. */
function withoutRecap(each: Draft): Draft[] {
  if (each.kind === "request") return [{ ...each, content: () => ({ ...each.content(), text: "" }) }];
  return each.kind === "command" || each.kind === "note" ? [each] : [];
}

/** `passed` holds the texts that are screened already, since the same commands come on every page. */
function excerptsOf(drafts: readonly Draft[], passed = new Set<string>()): NewExcerpt[] {
  const staying = new Map<string, Draft>();
  for (const draft of drafts) {
    const { source, kind, slot } = draft;
    const key = `${keyOf(source)} ${kind} ${slot}`;
    if (kind !== "opening" || !staying.has(key)) staying.set(key, draft);
  }
  const isSafe = (text: string, { origin }: StoredMemory): boolean => {
    const key = `${origin} ${text}`;
    if (!passed.has(key) && (origin === "model" ? reviewLesson : reviewText)(text).length === 0)
      passed.add(key);
    return passed.has(key);
  };
  return [...staying.values()].flatMap(({ source, slot, content }) => {
    const { id: memory_id, project_id, user_id, session_id, observation_date } = source;
    const excerpt = { ...content(), slot, memory_id, project_id, user_id, session_id, observation_date };
    if (excerpt.text !== "" && isSafe(excerpt.text, source)) return excerpt;
    // Where only a session's latest counts, leaving one out would let an earlier one pass for the latest.
    return /^(?:ending|request|report|check)$/.test(excerpt.kind) ? { ...excerpt, text: "" } : [];
  });
}

function draftsOf(turn: Turn): Draft[] {
  const { memory, voice, by_subagent } = turn;
  const notes = voice === "user" && !by_subagent ? noteDrafts(memory, turn.text) : [];
  // Sessions outside any project need have nothing to do with each other, and a plain text is no turn of one.
  if (memory.project_id === null || memory.session_id === null || memory.role === null) return notes;
  // A model's account of what a person asked or a tool did is no record of it.
  if (voice !== "agent" && memory.origin === "model") return notes;
  if (voice === "tool") return stepDrafts(turn);
  return by_subagent ? [] : [...notes, ...messageDrafts(turn)];
}

function noteDrafts(source: StoredMemory, said: string): Draft[] {
  return notesIn(source, said).map((note) =>
    draft(source, `${source.id} ${note.text}`, { kind: "note", ...note, terms: termsOf(note.text) }),
  );
}

function messageDrafts({ memory: source, voice, text: said }: MessageTurn): Draft[] {
  if (voice === "agent") {
    const reported = (kind: "opening" | "report"): Draft => ({
      ...{ source, kind, slot: "" },
      content: () => ({ kind, text: reportIn(said) }),
    });
    const ending = draft(source, "", { kind: "ending", text: "", details: { by: "reply" } });
    return [reported("opening"), reported("report"), ending];
  }
  const text = requestIn(said);
  return [
    draft(source, source.id, { kind: "request", text, terms: termsOf(text) }),
    draft(source, "", { kind: "ending", text, details: { by: "request" } }),
  ];
}

function stepDrafts(turn: StepTurn): Draft[] {
  const { memory, by_subagent } = turn;
  const work = workIn(turn).map((content) => draft(memory, slotOf(content), content));
  const ending = draft(memory, "", { kind: "ending", text: "", details: { by: "call" } });
  return [...work, ...(by_subagent ? [] : [ending])];
}

function slotOf(content: ExcerptContent): string {
  if (content.kind === "check") return "";
  return content.kind === "command" ? JSON.stringify(content.details) : content.text;
}

function draft(source: StoredMemory, slot: string, content: ExcerptContent): Draft {
  return { source, kind: content.kind, slot, content: () => content };
}

function termsOf(text: string): string[] {
  return distinctTermsOf(text).slice(0, MOST_TERMS);
}

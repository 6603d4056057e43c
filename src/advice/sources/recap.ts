import type { Excerpt } from "../../core/records/excerpt.ts";
import { excerpt } from "../../core/wording.ts";
import { frame } from "../../screening/index.ts";
import type { Ask, Entry, Knowledge } from "../ask.ts";
import { subjectOf } from "../match/subject.ts";

const MOST_FILES = 6;
const MOST_COMMITS = 2;
const MOST_LATER_REQUESTS = 2;
const LONGEST_LATER_REQUEST = 170;
/** With fewer terms of its own, a message only steers: "continue", "yes, do that", "commit and push". */
const FEWEST_TERMS = 2;

/** The asker's last session in the project, for a context that has no task yet. Every line quotes or lists, but for a model's gist. */
export async function recap(knowledge: Knowledge, ask: Ask): Promise<Entry[]> {
  if (ask.about !== "context" || ask.query !== undefined) return [];
  const session = await knowledge.history.sessionBefore(knowledge.audience.session_id);
  const [ending] = only(session, "ending");
  if (!ending || ask.in_view?.includes(ending.memory_id)) return [];
  const [gist] = only(since(session, "ending"), "gist");
  const lines = [
    ...(gist ? [`A model's summary:\n${gist.text}`] : []),
    ...goalOf(session),
    ...changesOf(session),
  ];
  if (lines.length === 0) return [];

  const title = "the last session here";
  const label = `${title}, unreviewed, ${ending.observation_date.slice(0, 10)}`;
  const text = frame(label, [...lines, ...lastCheckOf(session), ...stopOf(session, ending)].join("\n"));
  return [{ kind: "recap", id: ending.memory_id, title, pinned: false, text }];
}

/** A session drifts, so its latest requests stand beside its first. The agent's opening fills in for a vague one. */
function goalOf(session: readonly Excerpt[]): string[] {
  const requests = only(session, "request").filter(({ text }) => text !== "");
  const telling = requests.filter(({ terms }) => subjectOf(terms).length >= FEWEST_TERMS);
  const first = telling[0] ?? requests[0];
  const [opening] = only(session, "opening");
  const beganUnasked = opening && (!telling[0] || session.indexOf(opening) < session.indexOf(telling[0]));
  const isAlsoLast = opening?.memory_id === only(session, "report")[0]?.memory_id;
  const later = [...new Set(telling.map(({ text }) => text))].slice(1).slice(-MOST_LATER_REQUESTS);
  return [
    ...(beganUnasked && !isAlsoLast
      ? [`The agent began: "${excerpt(opening.text, LONGEST_LATER_REQUEST)}"`]
      : []),
    ...(first ? [`Asked: "${first.text}"`] : []),
    ...later.map((text) => `Later asked: "${excerpt(text, LONGEST_LATER_REQUEST)}"`),
  ];
}

function changesOf(session: readonly Excerpt[]): string[] {
  const files = only(session, "edit").map(({ text }) => text);
  const more = files.length > MOST_FILES ? ` and ${files.length - MOST_FILES} more` : "";
  const commits = only(session, "commit").map(({ text }) => `"${text}"`);
  return [
    ...(files.length > 0 ? [`Edited: ${files.slice(-MOST_FILES).reverse().join(", ")}${more}`] : []),
    ...(commits.length > 0 ? [`Committed: ${commits.slice(-MOST_COMMITS).join(", then ")}`] : []),
  ];
}

/** A check says nothing of the edits after it. */
function lastCheckOf(session: readonly Excerpt[]): string[] {
  const [check] = only(since(session, "edit"), "check");
  return check?.text ? [`Last check: \`${check.text}\` ${check.details.passed ? "passed" : "failed"}.`] : [];
}

function stopOf(session: readonly Excerpt[], { details, text }: Excerpt<"ending">): string[] {
  if (details.by === "request") return text === "" ? [] : [`No reply is on record to: "${text}"`];
  const words = only(since(session, "request"), "report")[0]?.text;
  return [
    ...(words ? [`The agent's last words: "${words}"`] : []),
    ...(details.by === "call" ? ["The record ends at a tool call, in mid-work."] : []),
  ];
}

function since(session: readonly Excerpt[], kind: Excerpt["kind"]): Excerpt[] {
  return session.slice(session.findLastIndex((each) => each.kind === kind) + 1);
}

function only<Kind extends Excerpt["kind"]>(session: readonly Excerpt[], kind: Kind): Excerpt<Kind>[] {
  return session.filter((each): each is Excerpt<Kind> => each.kind === kind);
}

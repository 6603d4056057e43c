import { type OpenOptions, open } from "../../src/index.ts";
import type { History, Question, Session } from "./datasets.ts";

/** The ways in which a caller might hand a conversation over. */
export const FORMS = ["messages", "texts"] as const;
export type Form = (typeof FORMS)[number];

export interface Answer {
  question: Question;
  /** The label of each result, best first. A result that is no turn has none, and still takes its place. */
  labels: (string | undefined)[];
}

/** Writes a history to a new store through `retain`, and puts each of its questions to `recall`. */
export async function ask(
  history: History,
  form: Form,
  limit: number,
  options: OpenOptions,
): Promise<Answer[]> {
  let today: string | undefined;
  const memory = await open({
    ...options,
    db: ":memory:",
    now: () => (today ? new Date(today) : new Date()),
  });
  const user_id = "user";
  const labels = new Map<string, string | undefined>();

  async function write({ date: observation_date, turns }: Session, session_id: string): Promise<string[]> {
    if (form === "messages") {
      const messages = turns.map(({ role, name, content }) => ({ role, name, content }));
      return (await memory.retain({ messages, observation_date, session_id, user_id })).memories.map(
        ({ id }) => id,
      );
    }
    const ids: string[] = [];
    for (const { role, name, content } of turns) {
      const { memories } = await memory.retain({
        text: `${name ?? role}: ${content}`,
        observation_date,
        user_id,
      });
      ids.push(...memories.map(({ id }) => id));
    }
    return ids;
  }

  try {
    for (const [index, session] of history.sessions.entries()) {
      if (session.turns.length === 0) continue;
      for (const [turn, id] of (await write(session, `session-${index}`)).entries()) {
        labels.set(id, session.turns[turn]?.label);
      }
    }
    const answers: Answer[] = [];
    for (const question of history.questions) {
      today = question.askedAt;
      const { results, warnings } = await memory.recall({ query: question.text, limit, user_id });
      if (warnings) throw new Error(`Recall fell back: ${warnings.map(({ message }) => message).join(" ")}`);
      answers.push({ question, labels: results.map(({ id }) => labels.get(id)) });
    }
    return answers;
  } finally {
    await memory.close();
  }
}

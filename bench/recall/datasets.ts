import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

interface Turn {
  /** What the labels call it. The product never sees this. */
  label: string;
  role: string;
  name?: string;
  content: string;
}

export interface Session {
  date: string;
  turns: Turn[];
}

export interface Question {
  text: string;
  category: string;
  /** The labels of the turns that answer it. */
  evidence: string[];
  askedAt?: string;
}

/** What goes into one store, and what is then asked of it. */
export interface History {
  sessions: Session[];
  questions: Question[];
}

interface LocomoSample {
  conversation: Record<string, unknown>;
  qa: { question: string; category: number; evidence: string[] }[];
}

interface LocomoTurn {
  speaker: string;
  dia_id: string;
  text: string;
  blip_caption?: string;
}

interface LongMemEvalSample {
  question: string;
  question_type: string;
  question_date: string;
  answer_session_ids: string[];
  haystack_dates: string[];
  haystack_session_ids: string[];
  haystack_sessions: { role: string; content: string }[][];
}

const LOCOMO_CATEGORIES = ["multi-hop", "temporal", "open-domain", "single-hop"];

/** A turn's label is its own id. Questions are those of categories 1 to 4 whose evidence exists. */
export function readLocomo(data: string): History[] {
  return jsonFilesIn<LocomoSample[]>(join(data, "locomo"))
    .flat()
    .map(({ conversation, qa }) => {
      const sessions = Object.keys(conversation)
        .filter((key) => /^session_\d+$/.test(key))
        .map((key) => ({
          date: locomoDate(String(conversation[`${key}_date_time`])),
          turns: (conversation[key] as LocomoTurn[]).map(({ dia_id, speaker, text, blip_caption }) => ({
            label: dia_id,
            role: "user",
            name: speaker,
            content: blip_caption ? `${text} [${blip_caption}]` : text,
          })),
        }));
      const labels = new Set(sessions.flatMap(({ turns }) => turns.map((turn) => turn.label)));
      const questions = qa.flatMap(({ question, category, evidence }) => {
        const name = LOCOMO_CATEGORIES[category - 1];
        const existing = [...new Set(evidence)].filter((label) => labels.has(label));
        return name && existing.length > 0 ? [{ text: question, category: name, evidence: existing }] : [];
      });
      return { sessions, questions };
    });
}

/** A turn's label is its session's id. */
export function readLongMemEval(data: string): History[] {
  return jsonFilesIn<LongMemEvalSample>(join(data, "longmemeval", "questions")).map((sample) => ({
    sessions: sample.haystack_sessions.map((turns, index) => ({
      date: longMemEvalDate(String(sample.haystack_dates[index])),
      turns: turns
        .filter(({ content }) => content.trim() !== "")
        .map(({ role, content }) => ({ label: String(sample.haystack_session_ids[index]), role, content })),
    })),
    questions: [
      {
        text: sample.question,
        category: sample.question_type,
        evidence: sample.answer_session_ids,
        askedAt: longMemEvalDate(sample.question_date),
      },
    ],
  }));
}

function jsonFilesIn<T>(folder: string): T[] {
  const names = readdirSync(folder).filter((name) => name.endsWith(".json"));
  return names.sort().map((name) => JSON.parse(readFileSync(join(folder, name), "utf8")));
}

/** From "1:56 pm on 8 May, 2023". */
function locomoDate(written: string): string {
  const [time, day] = written.split(" on ");
  return new Date(`${day} ${time} UTC`).toISOString();
}

/** From "2023/03/27 (Mon) 23:35". */
function longMemEvalDate(written: string): string {
  return new Date(`${written.replace(/\(\w+\)/, "")} UTC`).toISOString();
}

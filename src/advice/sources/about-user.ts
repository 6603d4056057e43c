import { BRIEFING_TOKENS } from "../../core/records/delivery.ts";
import type { UserStatement } from "../../core/records/memory.ts";
import { frame } from "../../screening/index.ts";
import type { Ask, Entry, Knowledge } from "../ask.ts";

/** Lessons need room too. Under a small budget the user comes first. */
const SHARE = 0.5;
const FEWEST_TOKENS = 120;

/** What is true of the session's user now, and what they have said that bears on the task, the newest first. */
export async function aboutUser(knowledge: Knowledge, ask: Ask): Promise<Entry[]> {
  if (ask.about !== "context" || !knowledge.userStatements) return [];
  const statements = await knowledge.userStatements({
    task: ask.query,
    except: ask.in_view,
    max_tokens: Math.max(FEWEST_TOKENS, (ask.max_tokens ?? BRIEFING_TOKENS) * SHARE),
  });
  const entries = new Map<string, Entry>();
  for (const statement of statements) {
    const id = statement.memory_id;
    const title = [entries.get(id)?.title ?? [], statement.text].flat().join(" ");
    entries.set(id, {
      kind: "memory",
      id,
      title,
      pinned: false,
      text: frame(attributionOf(statement), title),
    });
  }
  return [...entries.values()];
}

/** "the user, 2025-04-03". What an agent stored is only its report of what the user said. */
export function attributionOf({ origin, observation_date }: UserStatement): string {
  return `${origin === "person" ? "the user" : "an agent, of the user"}, ${observation_date.slice(0, 10)}`;
}

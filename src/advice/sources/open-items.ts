import { frame } from "../../screening/index.ts";
import type { Ask, Entry, Knowledge } from "../ask.ts";

/** More would be a backlog, which `open_item_list` is for. */
const MOST_GIVEN = 5;
const MOST_READ = 1000;

/** What people put off and no work has touched since, for a context that has no task yet. */
export async function openItems(knowledge: Knowledge, ask: Ask): Promise<Entry[]> {
  if (ask.about !== "context" || ask.query !== undefined) return [];
  const items = (await knowledge.openItems(MOST_READ)).filter(({ id }) => !ask.in_view?.includes(id));
  return items.map(({ id, text, observation_date }, index) => ({
    kind: "open_item",
    id,
    title: text,
    pinned: false,
    text: frame(`open item ${id}, unreviewed, ${observation_date.slice(0, 10)}`, text),
    surplus: index >= MOST_GIVEN,
  }));
}

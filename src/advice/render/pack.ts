import { estimateTokens } from "../../text/index.ts";

/** Takes entries in order while there is room, each whole or not at all. One that is too long doesn't stop the rest. */
export function pack<Entry>(
  entries: readonly Entry[],
  textOf: (entry: Entry) => string,
  room: number,
): { taken: Entry[]; left: Entry[] } {
  const taken: Entry[] = [];
  const left: Entry[] = [];
  let free = room;
  for (const entry of entries) {
    const tokens = estimateTokens(`${textOf(entry)}\n`);
    (tokens <= free ? taken : left).push(entry);
    if (tokens <= free) free -= tokens;
  }
  return { taken, left };
}

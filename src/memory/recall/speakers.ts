import type { Memory } from "../../core/records/memory.ts";

const NAME = String.raw`\p{Lu}[\p{L}'.-]{0,30}`;
/** "Ada: …" or "user: …", perhaps after a time in brackets. */
const PREFIX = new RegExp(
  String.raw`^(?:\[[^\]\n]{1,60}\] ?)?(${NAME}(?: ${NAME}){0,2}|user|assistant): `,
  "u",
);
const LABEL =
  /(?:error|exception|warning)$|^(?:note|todo|fixme|fix|bug|tip|hint|info|debug|fatal|important|update|task|goal|rule|fact|decision|summary|reminder|question|answer|example|usage|status|subject|re)$/i;
const ROLE = /^(?:user|assistant|human|system)$/i;
const WORD = /[\p{L}\p{N}]+/gu;

/** One who has spoken less than this may be a heading that looks like a name. */
const FEWEST_TURNS = 3;

/** Who said a text, by its `speaker` or else by its prefix, and what they said. */
export function speechOf({ speaker, text }: Pick<Memory, "speaker" | "text">): {
  speaker: string | null;
  said: string;
} {
  const [prefix, name] = PREFIX.exec(text) ?? [];
  if (prefix === undefined || name === undefined || LABEL.test(name) || (speaker ?? name) !== name) {
    return { speaker, said: text };
  }
  return { speaker: name, said: text.slice(prefix.length) };
}

/** The speakers whom a query names: in full, or by a part of the name with its capital. */
export function speakersNamed(query: string, turnsBySpeaker: ReadonlyMap<string, number>): Set<string> {
  const named = new Set<string>();
  if (turnsBySpeaker.size === 0) return named;
  const asWritten = new Set(query.match(WORD));
  const folded = new Set(query.toLowerCase().match(WORD));
  for (const [speaker, turns] of turnsBySpeaker) {
    if (turns < FEWEST_TURNS || ROLE.test(speaker)) continue;
    const parts = speaker.match(WORD) ?? [speaker];
    const byPart = parts.some((part) => asWritten.has(part) && part !== part.toLowerCase());
    if (byPart || parts.every((part) => folded.has(part.toLowerCase()))) named.add(speaker);
  }
  return named;
}

/**
 * The query as the speakers would put it, who don't call themselves by name. Left in, a name draws an
 * embedder to the turns that greet them.
 */
export function inFirstPerson(query: string, speakers: ReadonlySet<string>): string {
  if (speakers.size === 0) return query;
  const parts = new Set([...speakers].join(" ").toLowerCase().match(WORD));
  return query.replace(/([\p{L}\p{N}]+)(['’]s)?/gu, (whole, word: string, possessive?: string) =>
    parts.has(word.toLowerCase()) ? (possessive ? "my" : "I") : whole,
  );
}

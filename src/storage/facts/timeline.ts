import type { Fact, FactLink } from "../../core/records/fact.ts";
import type { FactSettings } from "../../core/settings/fact-settings.ts";
import { isRepeat, judgePair, type Verdict } from "./judge-pair.ts";
import { spellingsOf } from "./topic.ts";

export interface Conflict extends Verdict {
  older: Fact;
  newer: Fact;
  /** A link already records it. */
  linked: boolean;
}

/** What was said on one topic of one project and user, and what became of each statement. */
export interface Timeline {
  /** Oldest first, by observation date. */
  facts: Fact[];
  conflicts: Conflict[];
  /** Each outdated fact, with the one that took its place. */
  replacedBy: Map<Fact, Fact>;
  /** Each fact that only said again what stood, with the statement before it. */
  repeats: Map<Fact, Fact>;
}

/** Statements of one value that stand together and fall together. A person's word speaks for them. */
interface Position {
  facts: Fact[];
  speaker: Fact;
}

/** A fact is compared with no more positions than this, the latest, which keeps an audit linear. */
const POSITIONS_COMPARED = 24;

/** Sorts facts into their timelines. Nothing is stored, so the answer is never behind what was written. */
export function timelinesOf(
  facts: readonly Fact[],
  links: readonly FactLink[],
  settings: FactSettings,
): Timeline[] {
  const topics = new Map<string, Fact[]>();
  for (const fact of facts) {
    const key = JSON.stringify([fact.project_id, fact.user_id, spellingsOf(fact.topic, settings.aliases)[0]]);
    const others = topics.get(key);
    if (others) others.push(fact);
    else topics.set(key, [fact]);
  }
  const decided = new Map(links.map((link) => [`${link.older_id} ${link.newer_id}`, link]));
  const judge = (older: Fact, newer: Fact): Conflict | undefined => {
    const link = decided.get(`${older.memory_id} ${newer.memory_id}`);
    const verdict = judgePair(older, newer, settings.trusted_sources);
    if (link) return { ...overruled(verdict, link), older, newer, linked: true };
    return verdict && { ...verdict, older, newer, linked: false };
  };
  return [...topics.values()].map((stated) => replay(stated.sort(byTime), judge));
}

function replay(facts: Fact[], judge: (older: Fact, newer: Fact) => Conflict | undefined): Timeline {
  const timeline: Timeline = { facts, conflicts: [], replacedBy: new Map(), repeats: new Map() };
  let standing: Position[] = [];
  for (const fact of facts) {
    const same = standing.find(({ speaker }) => isRepeat(speaker, fact));
    const position = same ?? { facts: [], speaker: fact };
    if (same) timeline.repeats.set(fact, same.speaker);
    position.facts.push(fact);
    if (fact.stated_by === "person" || position.speaker.stated_by !== "person") position.speaker = fact;

    const fallen = new Set<Position>();
    for (const rival of standing) {
      const conflict = rival === position ? undefined : judge(rival.speaker, fact);
      if (!conflict) continue;
      const decisive = conflict.stands === "newer" || conflict.stands === "older";
      if (decisive || !same) timeline.conflicts.push(conflict);
      if (!decisive) continue;
      const [loser, winner] = conflict.stands === "newer" ? [rival, fact] : [position, rival.speaker];
      fallen.add(loser);
      for (const replaced of loser.facts) timeline.replacedBy.set(replaced, winner);
    }
    standing = [...standing.filter((other) => other !== position), position]
      .filter((other) => !fallen.has(other))
      .slice(-POSITIONS_COMPARED);
  }
  return timeline;
}

function overruled(verdict: Verdict | undefined, { kind, stands }: FactLink): Verdict {
  if (verdict?.stands === stands) return verdict;
  const action = stands === "newer" || stands === "older" ? "UPDATE" : "KEEP_BOTH";
  return {
    kind,
    action,
    stands,
    reason: stands === "undecided" ? "Flagged for review." : "A maintainer decided it.",
  };
}

/** What one text says of the past comes before what it says of the present. */
function byTime(a: Fact, b: Fact): number {
  if (a.observation_date !== b.observation_date) return a.observation_date < b.observation_date ? -1 : 1;
  return Number(isBygone(b)) - Number(isBygone(a)) || a.sequence - b.sequence || rank(a) - rank(b);
}

function isBygone({ timing }: Fact): boolean {
  return timing === "past";
}

function rank({ timing }: Fact): number {
  return timing === "ended" ? -1 : timing === "changed" ? 1 : 0;
}

/** The statement that stands in a fact's place today: itself, unless it is outdated. */
export function currentOf({ replacedBy, facts }: Timeline, fact: Fact): Fact {
  let current = fact;
  for (let steps = 0; steps < facts.length && replacedBy.has(current); steps++) {
    current = replacedBy.get(current) ?? current;
  }
  return current;
}

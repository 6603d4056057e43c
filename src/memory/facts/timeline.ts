import { DAY, HOUR } from "../../core/clock.ts";
import type { Context } from "../../core/context.ts";
import type { Moment } from "../../core/ports/fact-records.ts";
import type {
  Claim,
  ConflictAction,
  ConflictKind,
  Fact,
  FactLink,
  Standing,
} from "../../core/records/fact.ts";
import type { FactSettings } from "../../core/settings.ts";
import { liesWithin, SUBSTITUTES, spellingsOf } from "../../text/index.ts";
import { describeValue } from "./describe-fact.ts";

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

interface Verdict {
  kind: ConflictKind;
  action: ConflictAction;
  stands: Standing;
  reason: string;
}

function isRepeat(older: Fact, newer: Fact): boolean {
  return (
    older.value_key === newer.value_key &&
    older.scope_key === newer.scope_key &&
    denies(older) === denies(newer)
  );
}

/** The conflict between two facts on one topic, if they have one. `trusted` names sources, best first. */
function judgePair(older: Fact, newer: Fact, trusted: readonly string[] = []): Verdict | undefined {
  if (older.holds === "unknown" || newer.holds === "unknown") return undefined;
  const relation = compareValues(older, newer);
  const [was, is] = [describeValue(older), describeValue(newer)];
  if (newer.timing === "reported") {
    const disputed =
      older.scope_key === newer.scope_key && gap(older, newer) < DAY && exclude(older, newer, relation);
    return disputed ? review("source_conflict", `One source says ${was}, and another ${is}.`) : undefined;
  }
  const refined = relation === "finer" || relation === "coarser";
  if (older.scope_key !== newer.scope_key) {
    if (!exclude(older, newer, relation)) return undefined;
    return {
      kind: "scope_difference",
      action: "KEEP_BOTH",
      stands: "both",
      reason: `${was} and ${is} hold in different places.`,
    };
  }
  if (refined && !denies(older) && !denies(newer) && !isPromotion(newer))
    return precision(older, newer, relation);
  if (!exclude(older, newer, relation)) return undefined;

  if (newer.stated_by === "model" && older.stated_by === "person") {
    return review("source_conflict", `An agent says ${is}, where a person said ${was}.`);
  }
  // An agent names its own source, so no source of its is trusted over a person.
  const vouched = older.stated_by === newer.stated_by ? trusted : [];
  if (areRivalSources(older, newer)) return betweenSources(older, newer, vouched);
  if (areSimultaneous(older, newer))
    return review("logical_contradiction", `One source says both ${was} and ${is} at one time.`);
  const kind = PREFERENCE.test(newer.topic) ? "preference_change" : "temporal_update";
  return {
    kind,
    action: "UPDATE",
    stands: "newer",
    reason: `${is} (${dayOf(newer)}) replaces ${was} (${dayOf(older)}).`,
  };
}

function precision(older: Fact, newer: Fact, relation: ValueRelation): Verdict | undefined {
  if (older.source_id === newer.source_id) return undefined;
  const [fine, coarse] = relation === "finer" ? [newer, older] : [older, newer];
  const common = {
    kind: "precision_difference",
    reason: `${describeValue(fine)} is more precise than ${describeValue(coarse)}.`,
  } as const;
  if (relation === "coarser") return { ...common, action: "NOOP", stands: "both" };
  const outranked = newer.stated_by === "model" && older.stated_by === "person";
  return outranked
    ? { ...common, action: "KEEP_BOTH", stands: "both" }
    : { ...common, action: "UPDATE", stands: "newer" };
}

function tellOfChange(older: Fact, newer: Fact): boolean {
  return newer.timing !== null || older.timing === "past" || older.timing === "ended";
}

function areRivalSources(older: Fact, newer: Fact): boolean {
  const distinct = older.witness !== null && newer.witness !== null && older.witness !== newer.witness;
  const lookBack = older.timing === "past" && newer.timing === "past";
  return distinct && gap(older, newer) < DAY && (lookBack || !tellOfChange(older, newer));
}

/**
 * An outright denial within the hour is a contradiction. Another value is one only at the very same stated
 * time, because a value that is given again without a date is nearly always a correction.
 */
function areSimultaneous(older: Fact, newer: Fact): boolean {
  if (tellOfChange(older, newer)) return false;
  if (older.source_id === newer.source_id) return true;
  if (older.negated !== newer.negated) return gap(older, newer) < HOUR;
  return gap(older, newer) === 0 && !older.observation_date_assumed && !newer.observation_date_assumed;
}

function betweenSources(older: Fact, newer: Fact, trusted: readonly string[]): Verdict {
  const rank = ({ witness }: Fact): number => {
    const place = trusted.findIndex((name) => name.toLowerCase() === witness?.toLowerCase());
    return place < 0 ? trusted.length : place;
  };
  const dispute = `${older.witness} says ${describeValue(older)}, and ${newer.witness} says ${describeValue(newer)}.`;
  if (rank(older) === rank(newer)) return review("source_conflict", dispute);
  const [stands, winner] =
    rank(newer) < rank(older) ? (["newer", newer] as const) : (["older", older] as const);
  return {
    kind: "source_conflict",
    action: "UPDATE",
    stands,
    reason: `${dispute} ${winner.witness} is more trusted.`,
  };
}

function review(kind: ConflictKind, reason: string): Verdict {
  return { kind, action: "KEEP_BOTH", stands: "undecided", reason: `${reason} Flagged for review.` };
}

function gap(older: Fact, newer: Fact): number {
  return Math.abs(Date.parse(newer.observation_date) - Date.parse(older.observation_date));
}

function dayOf({ observation_date }: Fact): string {
  return observation_date.slice(0, 10);
}

/** Matches the topics that are a matter of taste. */
const PREFERENCE = /^[^:]*\b(?:preferred|prefer|like)\b|: fan /;

/** Whether the two can't both describe the present. */
function exclude(older: Fact, newer: Fact, relation: ValueRelation): boolean {
  if (newer.timing === "past") {
    return (
      older.timing === "past" &&
      older.source_id !== newer.source_id &&
      relation === "different" &&
      /^\W?\d/.test(newer.value_key) &&
      newer.holds === "one"
    );
  }
  if (denies(newer)) return !denies(older) && (relation === "same" || relation === "coarser");
  if (older.negated) return older.timing !== "past" && (relation === "same" || relation === "finer");
  if (relation === "same") return denies(older);
  if (relation !== "different" && !isPromotion(newer)) return false;
  if (older.source_id === newer.source_id && !areComparable(older, newer)) return false;
  if (newer.holds === "one") return true;
  const [first = "", second = ""] = [older.value_key, newer.value_key].map((key) => key.split(" ")[0]);
  if (newer.holds === "many") return false;
  if (first === second && /\d$/.test(older.value_key) && /\d$/.test(newer.value_key)) return true;
  if (older.scope_key !== newer.scope_key) return older.scope_key !== "" && newer.scope_key !== "";
  // "Single quotes" and "double quotes" are options of one kind.
  const [noun, otherNoun] = [older, newer].map(({ value_key }) => value_key.split(" ").at(-1));
  if (noun === otherNoun && PREFERENCE.test(newer.topic)) return true;
  return newer.timing === "changed" || SUBSTITUTES.some((set) => set.has(first) && set.has(second));
}

/** Two readings of one text often word one value in two ways, so there only plain differences count. */
function areComparable(older: Fact, newer: Fact): boolean {
  return (
    older.scope_key !== newer.scope_key ||
    older.timing !== newer.timing ||
    [older, newer].every((fact) => /^\d+$|^(?:en|dis)abled$|^public$|^private$/.test(fact.value_key))
  );
}

function denies({ negated, timing }: Fact): boolean {
  return negated || timing === "ended";
}

/** "Senior engineer" has more words than "engineer", but it is a new job and no sharper word for the old. */
function isPromotion({ topic, timing }: Fact): boolean {
  return timing === "changed" && topic.includes("occupation");
}

/** How the second of two values on one topic stands to the first. */
type ValueRelation = "same" | "finer" | "coarser" | "different";

/** How far a figure may lie from an "about" and still be what was meant. */
const ROUGHNESS = 0.15;

function compareValues(first: Claim, second: Claim): ValueRelation {
  if (first.value_key === second.value_key) return "same";
  const versions = /\bversion\b/.test(first.topic);
  if (refines(second.value_key, first.value_key, versions)) return "finer";
  return refines(first.value_key, second.value_key, versions) ? "coarser" : "different";
}

/** "Postgres 16" refines "Postgres", "3.12" the version "3", "Berlin" "Germany", and "212" "about 200". */
function refines(fine: string, coarse: string, versions: boolean): boolean {
  if (coarse.startsWith("~")) return isNear(fine, coarse.slice(1));
  if (liesWithin(fine.replace(/ [\d.]+$/, ""), coarse)) return true;
  if (/^[a-z]+-[a-z]+$/.test(coarse) && /^-?\d[a-z]?$/.test(fine.replace(coarse, ""))) return true;
  const words = fine.split(" ");
  const wanted = coarse.split(" ");
  if (words[0] === "new" && wanted[0] !== "new") return false;
  const numbered = versions || /^\p{L}/u.test(coarse);
  const covered = wanted.every((word) =>
    words.some((other) => other === word || (numbered && /\d$/.test(word) && other.startsWith(`${word}.`))),
  );
  return covered && (words.length > wanted.length || wanted.some((word) => !words.includes(word)));
}

function isNear(exact: string, rough: string): boolean {
  const FIGURE = /\d+(?:\.\d+)?/;
  if (exact.replace(FIGURE, "") !== rough.replace(FIGURE, "")) return false;
  const [a, b] = [Number(FIGURE.exec(exact)?.[0]), Number(FIGURE.exec(rough)?.[0])];
  return Math.abs(a - b) <= ROUGHNESS * b;
}

type Subject = Pick<Fact, "project_id" | "user_id" | "topic">;

export interface TimelineOptions extends Moment {
  /** Reads no more than so many of the latest facts for each topic. */
  depth?: number;
  /** Facts to place in the timelines even if the store doesn't return them. */
  including?: readonly Fact[];
}

/** The timelines of these facts' topics, as they stood at a moment. */
export async function loadTimelines(
  { store, settings }: Context,
  subjects: readonly Subject[],
  { depth, including = [], ...moment }: TimelineOptions = {},
): Promise<Timeline[]> {
  const distinct = new Map<string, Subject & { topics: string[] }>();
  for (const subject of subjects) {
    const topics = spellingsOf(subject.topic, settings.aliases);
    distinct.set(JSON.stringify([subject.project_id, subject.user_id, topics[0]]), { ...subject, topics });
  }
  const stored: Fact[][] = [];
  for (const subject of distinct.values()) {
    stored.push(
      await store.facts.onTopics(subject, subject.topics, { ...moment, ...(depth && { limit: depth }) }),
    );
  }
  const found = stored.flat();
  const ids = new Set(found.map((fact) => fact.memory_id));
  const facts = [
    ...found,
    ...including.filter((fact) => !ids.has(fact.memory_id) || fact.memory_id === fact.source_id),
  ];
  const { known_at } = moment;
  const links = await store.facts.linksOf([...ids]);
  return timelinesOf(
    facts,
    links.filter((link) => known_at === undefined || link.decided_at <= known_at),
    settings,
  );
}

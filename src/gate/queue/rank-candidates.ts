import { meaningOf } from "../../advice/index.ts";
import type { RISKS } from "../../core/records/reports.ts";
import type { StoredLesson } from "../../core/records/stored-lesson.ts";
import { failedChecks } from "../rules/release-policy.ts";

const BODY_COMPARED = 1000;
type Risk = (typeof RISKS)[number];

const RISK_WEIGHT: Record<Risk, number> = { low: 1, medium: 1.5, high: 2 };

export interface CandidateGroup {
  /** The one most worth reading: a maintainer's latest edit, or else one that can be approved and has the most evidence. */
  lead: StoredLesson;
  similar: StoredLesson[];
  /** How often it came up: the sessions that show it, or the times that it was proposed if those are more. */
  recurrence: number;
  /** How far it would reach if it were wrong. */
  risk: Risk;
}

/** Groups near-duplicates of one kind and project, and puts first what recurs most and matters most. */
export function rankCandidates(candidates: readonly StoredLesson[]): CandidateGroup[] {
  const shelves = new Map<string, StoredLesson[]>();
  for (const candidate of candidates) {
    const name = `${candidate.kind} ${candidate.project_id}`;
    const shelf = shelves.get(name) ?? [];
    shelf.push(candidate);
    shelves.set(name, shelf);
  }
  const urgency = ({ recurrence, risk }: CandidateGroup): number => recurrence * RISK_WEIGHT[risk];
  return [...shelves.values()]
    .flatMap((shelf) => groupAlike(shelf, topicOf))
    .flatMap(summarise)
    .sort((a, b) => urgency(b) - urgency(a) || a.lead.proposed_at.localeCompare(b.lead.proposed_at));
}

/** Learned lessons are worded alike, and differ in their errors. Numbers mostly tell repeats apart, not topics. */
function topicOf({ trigger, title, symptom, steps = [], body }: StoredLesson): Topic {
  if (trigger?.signatures.length) return { terms: trigger.signatures, gist: trigger.signatures.join(" ") };
  const advice = [...steps, body].join("\n").slice(0, BODY_COMPARED);
  // A rule may be its title alone, and having nothing else in common must not join two of them.
  const gist = [symptom ?? advice, title].map(wordsOf).find((words) => words.length > 0) ?? [title];
  return {
    terms: wordsOf([title, symptom, advice].join("\n")),
    gist: gist.sort().join(" "),
  };
}

function wordsOf(text: string): string[] {
  return [...meaningOf(text).terms].filter((term) => !/^v?[\d.]+$/.test(term));
}

function summarise(members: StoredLesson[]): CandidateGroup[] {
  const [lead, ...similar] = members.toSorted(
    (a, b) =>
      editedAt(b).localeCompare(editedAt(a)) ||
      failedChecks(a).length - failedChecks(b).length ||
      b.sources.length - a.sources.length ||
      b.repeats - a.repeats,
  );
  if (!lead) return [];
  const sessions = new Set(members.flatMap(({ sources }) => sources.map((source) => source.session_id)));
  const proposals = members.reduce((sum, member) => sum + 1 + member.repeats, 0);
  return [{ lead, similar, recurrence: Math.max(sessions.size, proposals), risk: riskOf(lead) }];
}

function editedAt({ origin, based_on, proposed_at }: StoredLesson): string {
  return origin === "person" && based_on !== null ? proposed_at : "";
}

function riskOf({ kind, project_id }: StoredLesson): Risk {
  if (kind === "patch" || kind === "skill" || kind === "rule") return "high";
  return project_id === null || kind === "taboo" ? "medium" : "low";
}

/** Two groups are one when the cosine between their weighted terms reaches this. */
const ALIKE = 0.5;

/** How many items it takes before a term's rarity says much. It keeps a short list from being judged by chance. */
const PRIOR_ITEMS = 20;

/** A term that nearly every item has weighs this much, so that a list on a single topic still holds together. */
const LEAST_WEIGHT = 0.2;

/** As much as one rare term: enough to outweigh a difference in phrasing, but not one in subject. */
const GIST_WEIGHT = 1.5;

interface Topic {
  /** Each once. */
  terms: string[];
  /** What it is chiefly about. Sharing that counts however many other items share it too. */
  gist: string;
}

type Vector = Map<string, number>;

interface Group<Item> {
  items: Item[];
  /** The sum of its items' unit vectors. */
  sum: Vector;
}

/**
 * Gathers items that say much the same. Rare terms count for more, so boilerplate doesn't join two topics. The
 * second pass joins groups whose first members differed but whose members, taken together, agree.
 */
function groupAlike<Item>(items: readonly Item[], topicOf: (item: Item) => Topic): Item[][] {
  const termed = items.map((item) => ({ item, ...topicOf(item) }));
  const frequency = new Map<string, number>();
  for (const term of termed.flatMap(({ terms }) => terms))
    frequency.set(term, (frequency.get(term) ?? 0) + 1);
  const weightOf = (term: string): number =>
    Math.max(
      LEAST_WEIGHT,
      Math.log((items.length + PRIOR_ITEMS) / ((frequency.get(term) ?? 0) + PRIOR_ITEMS / 2)),
    );

  const singles = termed.map(({ item, terms, gist }) => ({
    items: [item],
    sum: unit(new Map(terms.map((term) => [term, weightOf(term)])).set(`gist: ${gist}`, GIST_WEIGHT)),
  }));
  const gathered = gather(singles);
  return (gathered.length === singles.length ? gathered : gather(gathered)).map((group) => group.items);
}

/** Adds each group to the likest one before it, if that is alike enough. An index by term finds those to compare. */
function gather<Item>(groups: readonly Group<Item>[]): Group<Item>[] {
  const kept: Group<Item>[] = [];
  const lengths: number[] = [];
  const holders = new Map<string, { places: number[]; weights: number[] }>();
  for (const group of groups) {
    const products = new Float64Array(kept.length);
    for (const [term, weight] of unit(group.sum)) {
      const { places = [], weights = [] } = holders.get(term) ?? {};
      places.forEach((place, index) => {
        products[place] = (products[place] ?? 0) + weight * (weights[index] ?? 0);
      });
    }
    const place = likest(products.map((product, index) => product / (lengths[index] || 1))) ?? kept.length;
    const home: Group<Item> = kept[place] ?? { items: [], sum: new Map() };
    kept[place] = home;
    home.items.push(...group.items);
    for (const [term, weight] of group.sum) {
      const holder = holders.get(term) ?? { places: [], weights: [] };
      const index = home.sum.has(term) ? holder.places.indexOf(place) : holder.places.push(place) - 1;
      holder.weights[index] = (holder.weights[index] ?? 0) + weight;
      home.sum.set(term, (home.sum.get(term) ?? 0) + weight);
      holders.set(term, holder);
    }
    lengths[place] = lengthOf(home.sum);
  }
  return kept;
}

function likest(cosines: Float64Array): number | undefined {
  const best = cosines.reduce((most, cosine) => Math.max(most, cosine), 0);
  return best >= ALIKE ? cosines.indexOf(best) : undefined;
}

function lengthOf(vector: Vector): number {
  return Math.sqrt([...vector.values()].reduce((sum, weight) => sum + weight * weight, 0));
}

function unit(vector: Vector): Vector {
  const length = lengthOf(vector);
  return new Map([...vector].map(([term, weight]) => [term, weight / length]));
}

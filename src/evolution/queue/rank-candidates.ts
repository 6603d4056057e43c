import type { StoredLesson } from "../../core/records/stored-lesson.ts";
import { meaningOf } from "../../experience/resemblance.ts";
import { failedChecks } from "../rules/release-policy.ts";
import { groupAlike, type Topic } from "./group-alike.ts";

const BODY_COMPARED = 1000;

export const RISKS = ["low", "medium", "high"] as const;
export type Risk = (typeof RISKS)[number];

const RISK_WEIGHT: Record<Risk, number> = { low: 1, medium: 1.5, high: 2 };

export interface CandidateGroup {
  /** The one most worth reading: it can be approved, and has the most evidence. */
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
  return {
    terms: wordsOf([title, symptom, advice].join("\n")),
    gist: wordsOf(symptom ?? advice)
      .sort()
      .join(" "),
  };
}

function wordsOf(text: string): string[] {
  return [...meaningOf(text).terms].filter((term) => !/^v?[\d.]+$/.test(term));
}

function summarise(members: StoredLesson[]): CandidateGroup[] {
  const [lead, ...similar] = members.toSorted(
    (a, b) =>
      failedChecks(a).length - failedChecks(b).length ||
      b.sources.length - a.sources.length ||
      b.repeats - a.repeats,
  );
  if (!lead) return [];
  const sessions = new Set(members.flatMap(({ sources }) => sources.map((source) => source.session_id)));
  const proposals = members.reduce((sum, member) => sum + 1 + member.repeats, 0);
  return [{ lead, similar, recurrence: Math.max(sessions.size, proposals), risk: riskOf(lead) }];
}

function riskOf({ kind, project_id }: StoredLesson): Risk {
  if (kind === "patch" || kind === "skill" || kind === "rule") return "high";
  return project_id === null || kind === "taboo" ? "medium" : "low";
}

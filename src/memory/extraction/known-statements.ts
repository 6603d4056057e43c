import type { Context } from "../../core/context.ts";
import type { StoredMemory } from "../../core/ports/memory-records.ts";
import type { Fact, StatedFact } from "../../core/records/fact.ts";
import { linkConflicts } from "../conflicts/plan.ts";
import { claimOf } from "../facts/claim-of.ts";
import { describeFact } from "../facts/describe-fact.ts";
import { recordFacts } from "../facts/record-facts.ts";
import { clausesAround, isStatedIn } from "../facts/staleness.ts";
import { isUsersOwn } from "../users/own-words.ts";
import { type Statement, userStatements } from "../users/user-statements.ts";
import type { ScreenedFact } from "./screen-fact.ts";

// A model sees what a user said before, and says which of it a new fact replaces. Code can't tell that
// "Me mudé a Sevilla" and "I live in Leeds" are about one thing.

const KNOWN_TOKENS = 2500;
const LONGEST_QUERY = 2000;

/** One thing that a user has said, small enough to be replaced as a whole. */
export interface Known {
  text: string;
  source: StoredMemory;
  /** Its readings, by the rules and by a model. There may be none. */
  facts: Fact[];
}

/** What still holds of the user whose messages these are. Undefined when none of them is a user's. */
export async function knownOfUser(
  context: Context,
  messages: readonly StoredMemory[],
): Promise<Known[] | undefined> {
  const own = messages.filter(isUsersOwn);
  const { user_id, project_id = null } = own[0] ?? {};
  if (!user_id) return undefined;
  const statements = await userStatements(context, {
    filter: { user_id, project_id: project_id ?? undefined },
    task: own.map(({ text }) => text.slice(0, LONGEST_QUERY).toWellFormed()).join("\n"),
    max_tokens: KNOWN_TOKENS,
    except: messages.map(({ id }) => id),
  });
  // Facts are compared only within one project.
  return statements.filter(({ memory }) => memory.project_id === project_id).flatMap(partsOf);
}

function partsOf({ text, facts, memory: source }: Statement): Known[] {
  const clauses = clausesAround(text, facts).filter((clause) => clause !== "…");
  return clauses.flatMap((clause) => {
    const readings = facts.filter((fact) => clauses.length === 1 || isStatedIn(clause, fact));
    const values = [...new Set(readings.map(({ value_key }) => value_key))];
    if (values.length < 2) return { text: clause, source, facts: readings };
    return values.map((value) => {
      const same = readings.filter(({ value_key }) => value_key === value);
      return { text: describeFact(same[0] as Fact), source, facts: same };
    });
  });
}

/**
 * Puts each fact on the timeline of what the model said that it replaces, and links the two, so that the one
 * observed later stands. The link can be undone like any update. It must be called inside a transaction.
 * Returns what it recorded, and the rest of the facts, which replace nothing.
 */
export async function recordReplacements(
  context: Context,
  screened: readonly ScreenedFact<StoredMemory>[],
  known: readonly Known[],
  extractor: string,
): Promise<{ recorded: StoredMemory[]; rest: ScreenedFact<StoredMemory>[] }> {
  const recorded: StoredMemory[] = [];
  const rest = new Set(screened);
  const record = async (source: StoredMemory, fact: StatedFact): Promise<Fact[]> => {
    const tagged = { ...source, metadata: { ...source.metadata, extractor, quote: fact.quote } };
    recorded.push(...(await recordFacts(context, [{ source: tagged, facts: [fact] }], { origin: "model" })));
    const stated = await context.store.facts.of([source.id]);
    return stated.filter(({ value_key }) => value_key === claimOf(fact).value_key);
  };

  for (const item of screened) {
    const { source, fact, objection, replaces = [] } = item;
    if (objection || !(isUsersOwn(source) || source.origin === "person")) continue;
    for (const { text, source: other, facts } of replaces.flatMap((number) => known[number - 1] ?? [])) {
      const [still] = await context.store.memories.get([other.id]);
      if (still?.state !== "visible") continue;
      rest.delete(item);
      const { entity, predicate } = fact;
      const rivals =
        facts.length > 0
          ? facts
          : await record(other, { entity, predicate, value: text, holds: "many", quote: text });
      for (const rival of rivals) {
        // "Engaged to Chris" would only repeat the value of "dating Chris", so its whole sentence stands for it.
        const repeats =
          rival.value_key === claimOf(fact).value_key && rival.negated === Boolean(fact.negated);
        const value = repeats ? (fact.quote ?? fact.value) : fact.value;
        const readings = await record(source, { ...fact, value, holds: rival.holds, topic: rival.topic });
        const reading = readings.find(({ topic }) => topic === rival.topic);
        if (reading) await linkInOrder(context, rival, reading);
      }
    }
  }
  return { recorded, rest: [...rest] };
}

/** An agent's report doesn't overrule a person, so that pair waits for review. */
async function linkInOrder(context: Context, a: Fact, b: Fact): Promise<void> {
  const isEarlier = (a.observation_date.localeCompare(b.observation_date) || a.sequence - b.sequence) < 0;
  const [older, newer] = isEarlier ? [a, b] : [b, a];
  const outranked = newer.stated_by === "model" && older.stated_by === "person";
  await linkConflicts(context, [
    outranked
      ? { older, newer, kind: "source_conflict", stands: "undecided" }
      : { older, newer, kind: "temporal_update", stands: "newer" },
  ]);
}

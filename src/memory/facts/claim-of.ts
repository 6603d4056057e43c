import type { Claim, Holds, StatedFact } from "../../core/records/fact.ts";
import type { Vocabulary } from "../../core/settings.ts";
import {
  ATTRIBUTES,
  PROJECT,
  SEVERAL,
  STATES,
  singular,
  spellingsOf,
  topicOf,
  valueKey,
  wordsOf,
} from "../../text/index.ts";
import { readClause } from "./read-clause.ts";
import { versioned } from "./shapes.ts";

type Reading = StatedFact & { value: string };

const LONGEST_SENTENCE = 200;

export interface Interpretation {
  vocabulary?: Vocabulary | undefined;
  /** What an unknown noun is taken to hold. A caller who names a predicate means a key, so it is one. */
  unknown?: Holds;
  /** The user whose memory it is. Their id, "I" and "the user" are one entity. */
  user_id?: string | null | undefined;
}

/** A fact in the form in which it is compared. It keeps its own words; only its keys are normalised. */
export function claimOf(
  fact: StatedFact,
  { vocabulary, unknown = "one", user_id }: Interpretation = {},
): Claim {
  const given = { ...fact, value: String(fact.value) };
  const meant = fact.holds ? given : interpret(given, vocabulary, unknown);
  const holds = meant.holds ?? unknown;
  const value_key = valueKey(meant.value);
  const member =
    holds === "many" ? wordsOf(value_key.replace(/(?<=\p{L}) [\d.]+$/u, "")).join(" ") : undefined;

  const qualifier = fact.qualifier?.trim() || meant.qualifier || null;
  const scope_key = qualifier === null ? "" : wordsOf(qualifier).sort().join(" ");
  // "Staging uses port 81" is a fact about the port, whose scope is staging.
  const placed =
    scope_key !== "" && wordsOf(meant.entity.replace(/ environment$/, "")).join(" ") === scope_key;
  const entity = placed ? PROJECT : meant.entity.replace(/^(?:I|me|my)(?= |$)/i, "user");
  const topic = fact.topic ?? topicOf(entity, meant.predicate, member);
  return {
    entity: fact.entity,
    predicate: fact.predicate,
    value: given.value,
    qualifier,
    negated: meant.negated ?? false,
    timing: meant.timing ?? null,
    holds,
    topic: user_id ? spellingsOf(topic, { user: [user_id] })[0] : topic,
    value_key: member !== undefined && !/\d$/.test(value_key) ? member : value_key,
    scope_key,
  };
}

/** Maps a caller's or a model's predicate onto the one that the rules would have drawn from a sentence. */
function interpret(fact: Reading, vocabulary: Vocabulary | undefined, unknown: Holds): Reading {
  const denied = /^(?:not|no longer) (.+)/i.exec(fact.value)?.[1];
  if (denied) return interpret({ ...fact, value: denied, negated: true }, vocabulary, unknown);
  const own = predicateNamed(fact.predicate, vocabulary);
  if (own) return { ...fact, ...own };
  const words = fact.predicate
    .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ")
    .toLowerCase()
    .split(/[\s_]+/);
  const head = words.at(-1) ?? "";
  const value = valueKey(fact.value);
  // In "runs_on_port" and "is_public" the last word says it all.
  const wordy = words.length > 1 && /^(?:is|has|uses|runs|listens)$/.test(words[0] ?? "");
  if (wordy && (ATTRIBUTES.has(head) || STATES.get(value) === "enabled")) {
    const predicate =
      words
        .slice(1)
        .filter((word) => word !== "on")
        .join(" ") || head;
    return interpret({ ...fact, predicate }, vocabulary, unknown);
  }
  if (isVerbal(words))
    return asSentence(fact, words) ?? { ...fact, holds: holdsOfVerb(words, fact.value, unknown) };

  if (STATES.get(value) === "enabled") {
    const quality = STATES.get(head);
    if (quality && quality !== "enabled" && quality !== "status")
      return { ...fact, predicate: quality, value: head, negated: value === "disabled", holds: "one" };
    return { ...fact, predicate: `${fact.predicate} enabled`, holds: "one" };
  }
  const several =
    SEVERAL.has(singular(head)) || head === "tag" || (singular(head) !== head && !/\d/.test(value));
  return versioned({ ...fact, holds: several ? "many" : ATTRIBUTES.has(singular(head)) ? "one" : unknown });
}

/** The predicate of the settings' vocabulary that a phrase names, if any. */
function predicateNamed(
  phrase: string,
  vocabulary: Vocabulary = {},
): Pick<Reading, "predicate" | "holds"> | undefined {
  const spelled = (name: string): string => name.toLowerCase().replaceAll("_", " ");
  for (const [predicate, { phrasings = [], values = "one" }] of Object.entries(vocabulary)) {
    if ([predicate, ...phrasings].some((name) => spelled(name) === spelled(phrase)))
      return { predicate, holds: values };
  }
  return undefined;
}

function isVerbal([first = "", ...rest]: string[]): boolean {
  if (/^(?:is|are|was|has|does)$/.test(first) || /^(?:in|on|at|to|by|for|with|of)$/.test(rest.at(-1) ?? ""))
    return true;
  if (rest.length > 0 || ATTRIBUTES.has(singular(first))) return false;
  return /^(?:uses|prefers|likes|owns|supports|costs|\w{3,}ed)$/.test(first);
}

/** Reads ("Dana", "lives_in", "Oslo") as "Dana lives in Oslo". */
function asSentence(fact: Reading, words: string[]): Reading | undefined {
  const verb = words.join(" ").replace(/^(?=(?!moved|switched)\w+ed |allergic |written )/, "is ");
  const sentence = `${fact.entity} ${verb} ${fact.value}`;
  const reading = sentence.length <= LONGEST_SENTENCE && readClause(sentence, { speaker: "user" });
  if (!reading || (reading.holds === "many" && /^[\d.]+$/.test(fact.value))) return undefined;
  // A caller who writes "prefers" without saying for what still means it as a key.
  const holds = reading.predicate === "preference" ? "one" : reading.holds;
  return { ...reading, holds, negated: fact.negated ?? reading.negated };
}

/** A number measures something, and "is" or "has_owner" names an attribute. Other verbs add up. */
function holdsOfVerb(words: string[], value: string, unknown: Holds): Holds {
  if (/^[~$€£]?\d/.test(valueKey(value))) return "one";
  const keyed =
    words[0] === "is" ||
    ATTRIBUTES.has(words.at(-1) ?? "") ||
    (/^(?:live|work|base|locate|run|host|own|report)/.test(words[0] ?? "") &&
      words.length > 1 &&
      words[1] !== "with" &&
      words.join(" ") !== "works on");
  return keyed ? unknown : "many";
}

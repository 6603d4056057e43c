import { VERBS } from "../lexicon/verbs.ts";
import { anyOf, wordSet } from "../lexicon/word-list.ts";
import { type Trimmed, withoutLeading, withoutTrailing } from "./adverbials.ts";
import { isSettled } from "./is-asserted.ts";
import { quantityIn } from "./quantities.ts";
import { AUXILIARIES, type VerbGroup, verbGroupAt } from "./verb-group.ts";

/** Who does what. The subject is empty in an order ("Use pnpm") and in a note ("Moved to Oslo"). */
export interface Clause extends Omit<VerbGroup, "end"> {
  subject: string;
  /** All that follows the verb, with its prepositions. */
  object: string;
  scope: string | undefined;
}

const LONGEST_SUBJECT = 9;
const JOINT = /(; | [-–—] |—|,? (?:and|but|while|whereas|so) |, |: )/;
const ASIDE = new RegExp(
  `,? ${anyOf(`because since_(?:it|the_\\w+_(?:is|was)|we|i|they) which where who after due_to thanks_to so_that in_order_to
    to_(?:avoid|save|reduce|match|keep|make|be|fix|cut|stop|get|speed|prevent|handle|allow|support|improve)`)} (?!\\d|an? (?:hour|day|week|month|year)|\\w+ (?:second|minute|hour|day|week|month|year|attempt|tr))`,
);
const DETERMINERS = wordSet("the a an my our your his her their its this that every each of for to no");
const PRONOUNS = wordSet("i we you they");

/** The clauses of a sentence. One that leaves out its subject, or its verb too, borrows them from the last. */
export function clausesOf(sentence: string): Clause[] {
  const pieces = withoutContractions(sentence).split(JOINT);
  const clauses: Clause[] = [];
  let pending = "";
  let last: Clause | undefined;
  for (let at = 0; at < pieces.length; at += 2) {
    const joint = pieces[at - 1] ?? "";
    const piece = pieces[at] ?? "";
    if (!isSettled(piece)) break;
    const leading = withoutLeading(pending + piece);
    const clause = parse(leading) ?? (pending === "" ? undefined : parse(withoutLeading(piece)));
    const next = clause ? withSubject(clause, last) : last && elliptical(leading.text, last);
    if (next) clauses.push(next);
    else if (last && continues(joint, piece)) last.object += `${joint}${piece}`;
    else if (last && /^(?:not|up from|down from|instead of) /.test(piece)) last.timing ??= "changed";
    pending = next || last ? "" : `${pending}${piece}${pieces[at + 1] ?? ""}`;
    last = next ?? last;
    if (!next && !last && / and $/.test(pending)) break;
  }
  return clauses.map(trimmed);
}

function withoutContractions(sentence: string): string {
  return sentence
    .replace(/\b(?:can't|cannot)\b/g, "can not")
    .replace(/(?<!wo|ould)n't\b/g, " not")
    .replace(/'m\b/g, " am")
    .replace(/'re\b/g, " are")
    .replace(/'ve got\b|'ve\b/g, " have")
    .replace(/'s(?= (?:been|moved|switched|changed) )/g, " has")
    .replace(
      /(?<=\b(?:[Ii]t|[Ss]?[Hh]e|[Tt]hat))'s|'s(?= (?:now|not|no|on|at|in|an?|the|still|\d+)\b)/g,
      " is",
    );
}

function parse(leading: Trimmed): Clause | undefined {
  const words = (leading.text.split(ASIDE, 1)[0] ?? "").split(" ");
  const lower = words.map((word) => word.toLowerCase());
  // The first word is tried last, since "Deploys", "Release" and "Log" are more often nouns there.
  for (let step = 1; step <= Math.min(words.length, LONGEST_SUBJECT); step++) {
    const at = step % Math.min(words.length, LONGEST_SUBJECT);
    if (at > 0 && words[at] !== lower[at] && words[at] !== "NOT") continue;
    const group = verbGroupAt(lower, at);
    if (!group || !isMainVerb(lower, at, group)) continue;
    const { end, ...verb } = group;
    return {
      ...verb,
      subject: words.slice(0, at).join(" "),
      object: words.slice(end).join(" "),
      timing: verb.timing ?? (leading.changed ? "changed" : undefined),
      additive: verb.additive || leading.additive,
      scope: leading.scope,
    };
  }
  return undefined;
}

/** Tells "runs" in "the build runs nightly" from "build" there, and from "runs" in "test runs are slow". */
function isMainVerb(words: string[], at: number, group: VerbGroup): boolean {
  const previous = words[at - 1] ?? "";
  if (words.slice(group.end).some((word) => AUXILIARIES.has(word))) return PRONOUNS.has(previous);
  if (at === 0 || AUXILIARIES.has(words[at] ?? "") || PRONOUNS.has(previous)) return true;
  if ((DETERMINERS.has(previous) && (previous !== "a" || at === 1)) || previous.endsWith("'s")) return false;
  if (at === 1 && VERBS.get(previous)?.form === "past") return false;
  const next = verbGroupAt(words, group.end);
  if (words[group.end] === "of" || (next && next.end < words.length && agrees(words[at] ?? "", next)))
    return false;
  return agrees(previous, group);
}

function agrees(subject: string, verb: VerbGroup): boolean {
  return !verb.bare || /[^s]s$|^(?:people|children|staff|team)$/.test(subject);
}

function withSubject(clause: Clause, last: Clause | undefined): Clause {
  const borrowed = last && /^(?:|it|he|she|they)$/i.test(clause.subject);
  return borrowed ? { ...clause, subject: last.subject } : clause;
}

/** "… and 5 s in production", "… but now 9090". */
function elliptical(piece: string, last: Clause): Clause | undefined {
  const scoped =
    withoutTrailing(piece).scope !== undefined && withoutTrailing(last.object).scope !== undefined;
  const parallel = / (?:for|in|on) \S/.test(piece) && / (?:for|in|on) \S/.test(last.object);
  const renewed = last.timing === "past" || last.timing === "ended";
  if (!scoped && !parallel && !(renewed && quantityIn(piece)?.before === "")) return undefined;
  return { ...last, object: piece, timing: renewed && !scoped ? undefined : last.timing };
}

/** Whether a piece with no verb carries on a list, a date or an address: "Lyon, France". */
function continues(joint: string, piece: string): boolean {
  return joint === " and " || joint === ", and " || (joint === ", " && /^[\p{Lu}\d]/u.test(piece));
}

function trimmed(clause: Clause): Clause {
  const trailing = withoutTrailing(clause.object);
  return {
    ...clause,
    object: trailing.text,
    timing: clause.timing ?? (trailing.changed ? "changed" : undefined),
    additive: clause.additive || trailing.additive,
    scope: trailing.scope ?? clause.scope,
  };
}

import { VERBS } from "../lexicon/verbs.ts";
import { anyOf, wordSet } from "../lexicon/word-list.ts";
import { type Trimmed, withoutLeading, withoutTrailing } from "./adverbials.ts";
import { quantityIn } from "./value-key.ts";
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
  `(?<!prefers?),? ${anyOf(`because since_(?:it|the_\\w+_(?:is|was)|we|i|they) which where who after due_to thanks_to so_that in_order_to
    to_(?:avoid|save|reduce|match|keep|make|be|fix|cut|stop|get|speed|prevent|handle|allow|support|improve|install|manage)`)} (?!\\d|an? (?:hour|day|week|month|year)|\\w+ (?:second|minute|hour|day|week|month|year|attempt|tr))`,
);
const DETERMINERS = wordSet("the a an my our your his her their its this that every each of for to no");
const POINTING = wordSet("that this there here you your what these those");
const RARELY_NOUNS = wordSet(`use require need support expose own prefer like love allow keep accept contain
  include maintain manage provide depend target`);
/** Openings that lead to no fact. Most talk starts so, and passing it by is what keeps a write cheap. */
const DEAD_END =
  /^(?:(?:it|you|your|they|he|she|what|how|there|here|these(?! days)|those|thanks|thank|wow|glad|congrats)\b(?!-)|that (?!the |we |our )|(?:I|we) (?:am (?:so|really|glad|sure|here)|feel|felt|know|love (?:it|that|how|the way))\b)/i;
const LASTING = wordSet("live work use study date drive own marry");
const HOW_LONG = /(?<=\w) for (?:\w+ ){0,3}(?:years?|months?|ages|while)(?: now)?$/;
const PRONOUNS = wordSet("i we you they");

/** The clauses of a sentence. One that leaves out its subject, or its verb too, borrows them from the last. */
export function clausesOf(sentence: string): Clause[] {
  const pieces = paraphrase(sentence).split(JOINT);
  const clauses: Clause[] = [];
  let pending = "";
  let last: Clause | undefined;
  for (let at = 0; at < pieces.length; at += 2) {
    const joint = pieces[at - 1] ?? "";
    const piece = pieces[at] ?? "";
    if (!isSettled(piece)) break;
    if (!last && DEAD_END.test(piece)) {
      pending = "";
      continue;
    }
    const leading = withoutLeading(pending + piece);
    const labelled = pending !== "" && !/(?:,|but|so) $/.test(pending) && leading.text.length > piece.length;
    const clause =
      (labelled ? undefined : parse(leading)) ?? (pending === "" ? undefined : parse(withoutLeading(piece)));
    const next = clause ? withSubject(clause, last) : last && elliptical(leading.text, last);
    if (next) clauses.push(next);
    else if (last && continues(joint, piece)) last.object += `${joint}${piece}`;
    else if (last && /^(?:not|up from|down from|instead of) /.test(piece)) last.timing ??= "changed";
    pending = next || last ? "" : `${pending}${piece}${pieces[at + 1] ?? ""}`;
    last = next ?? last;
    // In "Kim and Lee own it" the second name is not the whole subject.
    if (/^(?!I |We )(?:\S+ ){1,3}and $/.test(pending)) break;
  }
  return clauses.map(trimmed);
}

function parse(leading: Trimmed): Clause | undefined {
  const words = (leading.text.split(ASIDE, 1)[0] ?? "").split(" ");
  const lower = words.map((word) => word.toLowerCase());
  if (POINTING.has(lower[0] ?? "") && !/^(?:repo|project|app|service)/.test(lower[1] ?? "")) return undefined;
  return (
    parseWords(words, lower, leading, false) ??
    (/^(?:the|our|we|all)$/.test(lower[0] ?? "") || lower.includes("not")
      ? parseWords(words, lower, leading, true)
      : undefined)
  );
}

/** With `guess`, a word that the lexicon lacks is taken for a verb if it stands where one would. */
function parseWords(words: string[], lower: string[], leading: Trimmed, guess: boolean): Clause | undefined {
  // The first word is tried last, since "Deploys", "Release" and "Log" are more often nouns there.
  for (let step = 1; step <= Math.min(words.length, LONGEST_SUBJECT); step++) {
    const at = step % Math.min(words.length, LONGEST_SUBJECT);
    if (at > 0 && words[at] !== lower[at] && words[at] !== "NOT") continue;
    if (at > 1 && PRONOUNS.has(lower[0] ?? "")) break;
    const group = verbGroupAt(lower, at, guess && at > 0 && at <= 4);
    if (!group || !isMainVerb(lower, at, group)) continue;
    // Spelled out, since spreading objects here doubles the cost of reading a text.
    const { verb, passive, negated, bare, end } = group;
    return {
      verb,
      passive,
      negated,
      bare,
      subject: words.slice(0, at).join(" "),
      object: words.slice(end).join(" "),
      timing: group.timing ?? (leading.changed ? "changed" : undefined),
      additive: group.additive || leading.additive,
      scope: leading.scope,
    };
  }
  return undefined;
}

/** Tells "runs" in "the build runs nightly" from "build" there, and from "runs" in "test runs are slow". */
function isMainVerb(words: string[], at: number, group: VerbGroup): boolean {
  const previous = words[at - 1] ?? "";
  if (words.slice(group.end).some((word) => AUXILIARIES.has(word))) return PRONOUNS.has(previous);
  if (/^(?:always|never|usually)$/.test(previous)) return false;
  if (at === 0 || AUXILIARIES.has(words[at] ?? "") || PRONOUNS.has(previous)) return true;
  if ((DETERMINERS.has(previous) && (previous !== "a" || at === 1)) || previous.endsWith("'s")) return false;
  if (at === 1 && VERBS.get(previous)?.form === "past" && group.bare) return false;
  if (RARELY_NOUNS.has(group.verb) && !group.bare && group.timing !== "past") return true;
  const next = verbGroupAt(words, group.end);
  if (
    words[group.end] === "of" ||
    (next &&
      !/^(?:go|port) \d/.test(words.slice(group.end).join(" ")) &&
      next.end < words.length &&
      agrees(words[at] ?? "", next))
  )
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
  const object = LASTING.has(clause.verb) ? clause.object.replace(HOW_LONG, "") : clause.object;
  const trailing = withoutTrailing(clause.passive ? ` ${object}` : object);
  return {
    ...clause,
    object: trailing.text.trim(),
    timing: clause.timing ?? (trailing.changed ? "changed" : undefined),
    additive: clause.additive || trailing.additive,
    scope: trailing.scope ?? clause.scope,
  };
}

type Turn = [written: RegExp, plain: string];

/** Most talk has one of these and none of the other turns, so the two lists are tried apart. */
const CONTRACTIONS: Turn[] = [
  [/\b(?:can't|cannot) stand\b/g, "dislike"],
  [/(?:'d| would) (?:much )?(?:rather|prefer)(?: use| have)? /g, " does prefer "],
  [/\b(?:can't|cannot)\b/g, "can not"],
  [/(?<!wo|ould)n't\b/g, " not"],
  [/'m\b/g, " am"],
  [/'re\b/g, " are"],
  [/'ve got\b|'ve\b/g, " have"],
  [/'s(?= (?:been|moved|switched|changed) )/g, " has"],
  [
    /(?<=\b(?:[Ii]t|[Ss]?[Hh]e|[Tt]hat|[Tt]here))'s|'s(?= (?:now|not|no|on|at|in|an?|the|still) | \d+$)/g,
    " is",
  ],
];

/** Turns of phrase, each with the plain subject-verb-object wording that the rules read. */
const PARAPHRASES: Turn[] = [
  [/^There (?:is|are) (now |no longer |not )?(.+?) (?:on|in|for) (.+)$/, "$3 $1has $2"],
  [/^There (?:is|are) (now |no longer )?(?=\d|no |an? |two|three|four|five)/, "We $1have "],
  [/^(\d+|One|Two|Three) (\w+) (?:is|are) (now )?(?:required|needed)\b/, "We $3require $1 $2"],
  [
    /\b(?:ditched|swapped(?: out)?|traded|dropped) (?!support)(.+?) (?:for|in favou?r of) /,
    "replaced $1 with ",
  ],
  [/\b(?:ditched|got rid of|abandoned|retired) /, "stopped using "],
  [/\b(?:has )?(?:took|taken) over as (?:the |our )?/, "is now the "],
  [/\bis now known as /, "was renamed to "],
  [
    /\b((?:listen|run|serve|bind)(?:s|ing|ning)?(?: now)? (?:on|to) ):?(?=\d{2,5}\b(?! [a-z]+s\b))/,
    "$1port ",
  ],
  [/\b(is (?:now )?on )(?=\d{4,5}$)/, "$1port "],
  [/ (?:that )?(?:we|I) use(?= is )/, ""],
  [/^Call me (?=\S+$)/, "My name is "],
  [/, version (?=\d)/, " "],
  [/\blocalhost:(?=\d)/, "port "],
  [/\b(?:has |have )?switched to preferring /, "does now prefer "],
  [/ of choice(?= is )/, " preference"],
  [
    /\b(?:like|want)(s?) (?=(?:\w+ )(?:answers|replies|responses|explanations)\b|(?:answers|replies|responses) in )/,
    "prefer$1 ",
  ],
  [/\b(now )?takes place (?=in )/, "is $1held "],
  [/\b(?:was|were) (founded|born) in (?=\d{4}$)/, "has a $1 year of "],
  [/\bturned (\d\d?)\b/, "is now $1"],
];

const spellOut = rewriter(CONTRACTIONS);
const reword = rewriter(PARAPHRASES);

function paraphrase(sentence: string): string {
  return reword(spellOut(sentence));
}

function rewriter(turns: Turn[]): (sentence: string) => string {
  const anyTurn = new RegExp(turns.map(([turn]) => turn.source).join("|"));
  return (sentence) =>
    anyTurn.test(sentence)
      ? turns.reduce((text, [turn, plain]) => text.replace(turn, plain), sentence)
      : sentence;
}

const QUESTION = new RegExp(
  `\\?|^${anyOf("what which who where when why how is are was were does did can could should would will has")}\\b|^(?:do|have) (?:we|you|i|they)\\b`,
  "i",
);

/** Words that put a whole sentence in doubt, or in someone else's mouth. */
const UNREAL = new RegExp(
  `\\b${anyOf(`if unless whether suppose supposing imagine assume assuming pretend hypothetically wish maybe
    perhaps probably possibly apparently supposedly allegedly reportedly said says say claims claimed told tells
    heard wrote according_to rumou?r think thinks thought believe believes guess doubt wonder wondering seems?
    looks_like not_sure unsure unclear for_example for_instance e\\.g dreamt dreamed kidding joking make_sure
    ensure verify confirm_that check_that ideally in_theory not_true false_that`)}\\b`,
  "i",
);

const QUOTATION = /["“](?:[^"”\s]+ ){2,}[^"”\s]+["”]|(?:^|\s)['‘](?:[^'’\s]+ ){2,}[^'’\s]+['’]/;

/** Words that make their own clause a plan, a wish or an exception. Capitalised, "May" and "Will" are names. */
const UNSETTLED = new RegExp(
  `'ll\\b|'d\\b|\\b${anyOf(`will won't would wouldn't could couldn't should shouldn't might may shall gonna
    going_to about_to plans?_to planning wants? wanted wanna hopes? hoping intends? considering considered
    propose[ds]? suggest(?:s|ed)? recommend(?:s|ed)? expect(?:s|ed)? needs?_to ha(?:ve|s)_to trying tried try
    [Ll]et's [Ll]et_me [Pp]lease tomorrow soon someday eventually next_(?:week|month|year|quarter|sprint)
    [Ss]ometimes occasionally often rarely almost_(?:moved|switched) [Oo]nce_(?:we|the|I) supposed`)}\\b`,
);

/** Whether the speaker vouches for a sentence: it is no question, supposition, guess or quotation. */
export function isAsserted(sentence: string): boolean {
  return !QUESTION.test(sentence) && !UNREAL.test(sentence) && !QUOTATION.test(sentence);
}

/** Whether a clause says how things are, and not how they will, should or sometimes can be. */
export function isSettled(clause: string): boolean {
  return !UNSETTLED.test(clause);
}

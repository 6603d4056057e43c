import { wordList, wordSet } from "./word-list.ts";

type VerbForm = "base" | "third" | "past" | "gerund";

export interface Verb {
  lemma: string;
  form: VerbForm;
}

/** Verbs that report a change of value. Their past tense speaks of the present. */
export const CHANGE_VERBS = wordSet(`
  change move switch migrate upgrade downgrade update bump raise increase lower reduce decrease cut drop
  extend shorten set reset rename relocate reschedule postpone push shift transfer revert roll convert port
  rewrite become promote double halve scale grow rise fall reassign hand pin`);

/** Verbs that add nothing to what their complement says: "runs at 2am" is "is at 2am". */
export const LIGHT_VERBS = wordSet(`
  be run happen occur start begin schedule hold take go come fall land set configure default equal stand sit
  remain stay have use listen serve bind expose do kick fire trigger get contain include`);

/** Verbs whose objects simply add up, such as "supports". Only a denial conflicts with one of them. */
export const RELATION_VERBS = wordSet(`
  support require allow accept need depend include contain store encrypt cache log send return expose provide
  offer ship publish sign enforce block validate verify track collect retry compress squash commit review
  deploy release test write read call talk connect integrate handle share sell eat drink smoke play speak
  teach study own drive wear attend practice practise volunteer work like love enjoy hate dislike have run
  serve follow trust permit rotate restart back take use learn`);

const OTHER_VERBS = `
  prefer favour favor live base locate host reside head headquarter employ join leave quit maintain lead
  manage report assign marry date name cost charge pay price earn weigh expire last time keep retain delete
  purge limit cap build power rely target license replace adopt remove enable disable turn open close end
  finish meet wake sleep sync refresh poll wait point install indent format lint bundle stop give buy
  standardise standardize belong make bill renew arrive depart commute train add deprecate hash upload`;

const IRREGULAR = new Map(
  Object.entries({
    be: "was were been",
    have: "had",
    do: "did done",
    go: "went gone",
    run: "ran",
    take: "took taken",
    get: "got gotten",
    begin: "began begun",
    hold: "held",
    come: "came",
    become: "became",
    fall: "fell fallen",
    rise: "rose risen",
    grow: "grew grown",
    stand: "stood",
    sit: "sat",
    bind: "bound",
    write: "wrote written",
    rewrite: "rewrote rewritten",
    send: "sent",
    sell: "sold",
    eat: "ate eaten",
    drink: "drank",
    speak: "spoke spoken",
    teach: "taught",
    drive: "drove",
    wear: "wore",
    leave: "left",
    lead: "led",
    pay: "paid",
    keep: "kept",
    build: "built",
    meet: "met",
    give: "gave given",
    buy: "bought",
    make: "made",
    set: "set",
    reset: "reset",
    cut: "cut",
    quit: "quit",
  }),
);

function formsOf(lemma: string): [string, VerbForm][] {
  const stem = lemma.replace(/e$/, "");
  const doubled = `${lemma}${lemma.at(-1)}`;
  const consonantY = /[^aeiou]y$/.test(lemma) && `${lemma.slice(0, -1)}i`;
  const third = consonantY ? `${consonantY}es` : /(s|sh|ch|x|o)$/.test(lemma) ? `${lemma}es` : `${lemma}s`;
  const irregular = IRREGULAR.get(lemma);
  const past = irregular ? wordList(irregular) : [`${consonantY || stem}ed`, `${doubled}ed`];
  return [
    [lemma, "base"],
    [lemma === "have" ? "has" : third, "third"],
    [`${stem}ing`, "gerund"],
    [`${doubled}ing`, "gerund"],
    ...past.map((word): [string, VerbForm] => [word, "past"]),
  ];
}

/** Every form of every verb that the rules know. A form that is both base and past counts as past. */
export const VERBS: ReadonlyMap<string, Verb> = new Map(
  [...CHANGE_VERBS, ...LIGHT_VERBS, ...RELATION_VERBS, ...wordList(OTHER_VERBS)]
    .filter((lemma) => lemma !== "be")
    .flatMap((lemma) => formsOf(lemma).map(([word, form]) => [word, { lemma, form }])),
);

/** "send" gives "sent". */
export function participle(lemma: string): string {
  const regular = /^(?:commit|ship|permit|cap|pin)$/.test(lemma)
    ? `${lemma}${lemma.at(-1)}ed`
    : formsOf(lemma)[4]?.[0];
  return IRREGULAR.get(lemma)?.split(" ").at(-1) ?? regular ?? lemma;
}

/** "use" gives "uses". */
export function thirdPerson(lemma: string): string {
  return formsOf(lemma)[1]?.[0] ?? lemma;
}

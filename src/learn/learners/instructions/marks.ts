import { anyPhrase, PROHIBITS, REMINDS } from "../../../text/index.ts";

// What a sentence's own words say about how long it is meant to hold. They are one sign among several, so a
// language that is missing here still has the others.

/** Where an order's first word stands: at the start of a clause, or after "please", "you should" and the like. */
const OPENING = String.raw`(?:^|[,;:(–—-] ?|\b(?:and|but|so|also|please|pls|we|you|should|must|to|let's) )`;
/** "Never use" is an order, and "never used", "always fails" and "never mind" are not. */
const PLAIN_VERB = String.raw`(?!(?:mind|been|seen|heard|had|got|get|want|have|know|thought|said|did|saw|ran|the|an?|happy|true|\w+(?:[^e]ed|ing|[^su]s))\b)[\w\x60]`;

const LASTING = [
  new RegExp(`${OPENING}(?:always|never(?:,? ever)?|(?:don'?t|do not) ever) ${PLAIN_VERB}`, "i"),
  new RegExp(`${OPENING}(?:remember(?:[:,]| to | also )|prefer |stop \\w+ing (?!it\\b)\\S)`, "i"),
  /\b(?:I|we) (?:\w+ly |always )?prefer\b|\byou (?:keep|always|still keep) \w+(?:ing|get)\b|^(?:rule|convention|reminder)\b ?:/i,
  /\b(?:we|this (?:repo\w*|project|codebase)) (?:(?:only )?uses? .{1,60}\b(?:not|never|here)\b|(?:don'?t|do not|doesn't) (?:use|allow|do) .{1,60}\bhere\b)/i,
  /\byou(?:'ve)? (?:forgot(?:ten)?|did(?:n't| not)) .{3,80}\bagain\b|\b(?:make|be) sure .{3,80}\bbefore (?:you )?(?:commit|push)/i,
  // How every piece of work is handed in or laid out.
  /^(?:(?:commit|PR|pull request) (?:messages|titles|descriptions)|branch names) (?:must|should|need to)\b|^(?:new )?(?:tests|specs|migrations|fixtures|docs) (?:go|live|belong)\b/i,
  anyPhrase(`from now on, from here on, going forward, in future, for future reference, as a (?:general )?rule, next time,
    I(?:'ve)? (?:already )?told you(?: to| not| again|(?=\\W\\s)), how many times do I, ever again, our convention, house rule,
    ab (?:jetzt|sofort), von (?:jetzt|nun) an, in zukunft, (?:zu)?künftig, merke? dir, ^merke(?=:), denk (?:bitte )?(?:daran|dran), du vergisst, vergisst du,
    (?:bitte|nutze|benutze|verwende|schreibe?) (?:\\S+ )?(?:immer(?! noch)|nie), ^(?:immer(?! noch)|nie), niemals, grundsätzlich,
    désormais, dorénavant, à partir de maintenant, (?:souviens|rappelle)-toi, tu oublies, ^toujours(?! pas), ^(?:ne |n')\\S+ jamais,
    (?:utilise|lance|écris|fais|mets)z? toujours, (?:de ahora|de aquí) en adelante, a partir de (?:ahora|agora), recuerda, lembre-se,
    ^(?:siempre|sempre|nunca), (?:usa|use|utiliza|ejecuta|escribe) (?:siempre|sempre), d'ora in poi, ricordati, non \\S+ mai, voortaan,
    onthoud, gebruik (?:altijd|nooit), od teraz, pamiętaj, ^(?:zawsze|nigdy), впредь, отныне, запомни, ^всегда, никогда не,
    ты (?:постоянно |опять |всё время )?забываешь, 以后(?:都|请|不|别|要|一律), ^以后, 今后, 从现在(?:开始|起), 记住, 記住, 永远不, 一律, 始终(?:使用|用|要),
    (?:总|老|一直|经常|又)是?会?忘, 每次都要, 务必, 今後は, これからは, 必ず, 常に, 覚えておいて, 앞으로, 항상, 기억해`),
];

/** Rules a thing out without an imperative: "I don't want emojis in commits", "no emojis in commits, please". */
const UNWANTED =
  /^(?:I (?:don'?t|do not|never) want (?!to\b|you\b|th|it\b)|no (?:\S+ ){1,3}in (?:\w+ )?\w+s,? please)/i;

const PROHIBITS_ABROAD =
  anyPhrase(`bitte (?:\\S+ )*?(?:nicht|keine?n?), ^keine?n?, ^(?:ne |n')\\S+ (?:pas|plus), évitez?,
  ^(?:por favor )?no (?:\\S+[ae]s|usar), ^(?:por favor )?não (?:use|faça), evita, ^non \\S+[aei]re, ^(?:пожалуйста\\W+)?не \\S+[йи](?:те)?,
  不要, 不准, 不许, 禁止, (?<![特分区类级识])别[用再在], ないで, 지 마`);

/** Says how a thing is to be done. "Please" and "let's" are not here, since they open any task. */
const MANNER =
  anyPhrase(`should(?:n't)?(?! have), must(?:n't)?, make sure, be sure, ensure, before, without, use, using,
  (?:be)?nutze, verwende, utilisez?, usa, используй, (?<![应调作费引信通])用(?![户例]),
  muss, müssen, soll(?:te|en)?, ohne, il faut, doit, sans, debes?, deve, нужно, надо, без, 必须, 应该`);
const CONTRAST = anyPhrase(
  "instead, rather than, (?:an)?statt, au lieu de, en (?:vez|lugar) de, вместо, 而不是",
);

/** Extends an order to every case of its kind. */
const EVERY_CASE = anyPhrase(`everywhere, wherever, whenever, (?:every|each|any) time,
  in this (?:repo(?:sitory)?|project|codebase), any (?:\\S+ )+?you (?:notice|see|find|touch|write), überall, jedes mal,
  in diesem (?:projekt|repo), partout, chaque fois, dans ce projet, cada vez, en este proyecto, везде, каждый раз, 每次,
  这个项目, 毎回, (?:update|add|put|note|write) .*(?:CLAUDE|AGENTS|GEMINI)\\.md`);

/** Speaks of a kind of thing: "in tests", "any details". */
const OF_A_KIND = anyPhrase(`any \\w+s, (?:for|in|before|after) every, here, hier, ici, aquí, 在.+[中里],
  (?:unless|until) (?:I|asked|told|explicitly), without (?:asking|my|permission),
  (?:in|for|to) (?:(?!the|this)\\w+ )?(?!this)\\w+[^su\\W]s, (?:don'?t|do not|no) \\w+ (?:(?!the )\\w+ )?\\w\\w+[^siu\\W]s`);

const LEARNED_THE_HARD_WAY =
  anyPhrase(`last time, burn(?:ed|t), bitten, bit us, I (?:\\w+ )?(?:said|told you), letztes mal,
  beim letzten mal, schon wieder, la dernière fois, la última vez, da última vez, в прошлый раз, 上次, 前回, 지난번`);

/** Opens with what to use or to leave out, and means no one thing: "use rg", "no, don't add comments". */
const DIRECTS =
  /^(?:(?:no|nope|ok|and|also|but|please|pls|just)\W+)*(?:(?:only )?use|(?:don'?t|do not|avoid|no more) \w+) (?!the |my |to |with |for |about )\S/i;

/** Tells what went wrong, which people also do again and again. */
const REPORTS =
  anyPhrase(`still, same (?:error|problem|issue), (?:did|does|is|was)(?:n'?t| not), not working, nothing, fail(?:s|ed|ing),
  appeared, happened, broken?, crash\\w*, immer noch, fehler, toujours pas, sigue, ainda, ошибка, 还是, 报错, 失败, 没有`);

/** An order to someone at work. In a chat the same words are about life: "I prefer an aisle seat", "and never give up". */
const EVERYDAY =
  anyPhrase(`I(?! told you), they, it's, next time, don't (?:forget|give|let), remember(?!:), no worries,
  (?:and|we|you|to) (?:always|never), always (?:here|good|great|nice), keep going`);

/** Points at something in view, or names one thing by its number or address. */
const PARTICULAR =
  /\b(?:this(?! (?:repo|project|codebase))|these|those|that one|(?:do|use|did|about) (?:that|it)|(?:since|because) it (?:can|is|has|will)|(?:any)?thing|now(?! on)|above)\b|https?:|#\d|\b[\da-f]{7,}\b|\b[a-z]+-\d\d+\b/i;
/** Says what the program should do in some case: "if the list is empty, always return null". An order has "if you". */
const SPECIFIES =
  /^(?:(?:if|when) (?:there (?:is|are)|(?:the|an?) \w+|we (?:detect|get|receive|hit|see|find))|(?:the|it) (?:\w+ ){0,2}(?:should|must) (?:always|never))\b(?!.*\b(?:you|me|tests?|lint\w*|CI|updated|committed|edited)\b)/i;
/** A rule names a thing or two. A long sentence with more is about the code at hand. */
const MUCH_CODE = /^(?=.{140})(?:[^`]*`[^`]+`){3}/;
const LONG_IDENTIFIER = /[a-z][A-Z][a-z]+[A-Z][a-z]/;
/** An order is not in a quotation, or in the purpose of another: "rename it to avoid confusion". */
const ASIDES = /"[^"]{20,}"|\bto avoid\b/gi;

export interface Marks {
  /** It says that it outlasts the task. */
  lasting: boolean;
  prohibits: boolean;
  /** It sets one way against another. */
  contrasts: boolean;
  /** It says how to do something, and not what to do. */
  manner: boolean;
  /** What it rules out is a kind of thing, or has gone wrong before. */
  general: boolean;
  /** It opens as a bare order. */
  directs: boolean;
  particular: boolean;
  reports: boolean;
  /** In small talk it would be no order. */
  everyday: boolean;
}

/** `message` is all that was typed with the sentence, where its reason may stand. */
export function marksOf(sentence: string, message: string): Marks {
  const plain = sentence.replaceAll("’", "'").replaceAll("**", "").replace(ASIDES, "");
  const compares = CONTRAST.test(plain) || /, not \S/.test(plain);
  const forbids = REMINDS.test(plain) || (!compares && prohibits(plain));
  const manner = forbids || MANNER.test(plain);
  const contrasts = compares && manner;
  return {
    lasting: LASTING.some((mark) => mark.test(plain)) || (manner && EVERY_CASE.test(plain)),
    prohibits: forbids,
    contrasts,
    manner,
    general: (forbids || contrasts) && (OF_A_KIND.test(plain) || LEARNED_THE_HARD_WAY.test(message)),
    reports: REPORTS.test(plain),
    everyday: EVERYDAY.test(plain),
    directs: DIRECTS.test(plain),
    particular: [PARTICULAR, LONG_IDENTIFIER, SPECIFIES, MUCH_CODE].some((sign) => sign.test(plain)),
  };
}

/** "We don't have tests" reports, and "don't forget to test" asks. */
export function prohibits(words: string): boolean {
  if (REMINDS.test(words) || /\b(?:we|you) do(?:n'?t| not)/i.test(words)) return false;
  return [PROHIBITS, UNWANTED, PROHIBITS_ABROAD].some((sign) => sign.test(words));
}

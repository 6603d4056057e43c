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

export function paraphrase(sentence: string): string {
  return reword(spellOut(sentence));
}

function rewriter(turns: Turn[]): (sentence: string) => string {
  const anyTurn = new RegExp(turns.map(([turn]) => turn.source).join("|"));
  return (sentence) =>
    anyTurn.test(sentence)
      ? turns.reduce((text, [turn, plain]) => text.replace(turn, plain), sentence)
      : sentence;
}

/** The English phrasings by which a sentence shows what it is. Sentences are short, and no pattern nests a repeat. */
const anyOf = (list: string): string => `(?:${list.trim().split(/\s+/).join("|").replaceAll("_", " ")})`;
const cue = (...alternatives: string[]): RegExp => new RegExp(alternatives.join("|"), "i");

const CHANGING =
  anyOf(`add fix implement write create update change remove delete rename refactor rewrite move
  replace migrate upgrade bump convert port document make(?!_sure) build set_up configure enable disable clean_up
  extract split handle support improve optimi[sz]e speed_up reduce increase raise lower patch edit modify correct
  resolve finish complete integrate wire hook_up translate generate draft prepare design debug get put drop
  compile rebuild revert undo cover tidy simplify cache validate switch set turn address adjust extend introduce swap pin sort_out`);
const ACTING =
  anyOf(`deploy publish release push commit merge tag send e-?mail call phone text notify tell(?!_me)
  ask book reserve order buy pay renew cancel schedule reschedule submit file upload install uninstall restart
  rotate revoke back_up backfill run re-?run test verify check review confirm open invite contact follow_up
  pick_up sign register apply print ship refund exchange return arrange organi[sz]e investigate look_into
  start launch benchmark measure export import share decide choose pick ping message roll_back take_a_look have_a_look look_at figure_out`);
const ANSWERING =
  anyOf(`explain describe tell_me show list suggest recommend summari[sz]e compare give_me find
  outline brainstorm plan help`);
const VERB = `(?:${ANSWERING}|${CHANGING}|${ACTING})`;
const DONE =
  anyOf(`done fixed finished completed? implemented added updated created written wrote removed deleted
  renamed refactored migrated upgraded deployed published released pushed committed merged sent e-?mailed booked
  reserved ordered bought paid renewed cancell?ed scheduled submitted filed uploaded installed rotated resolved
  sorted handled taken_care_of took_care_of set_up configured changed replaced moved called saved drafted ran
  rewrote rewritten documented patched bumped enabled disabled reviewed signed shipped made built`);
const WE = "(?:I|we)";
const NOT = "(?:do not|don'?t)";

/** Words before the point of a sentence. */
export const LEAD_IN = new RegExp(
  `^(?:${anyOf(`ok(?:ay)? so and but also then now next(?!_steps?|_time) first second finally lastly oh hi hey hello great good perfect
    excellent thanks thank_you alright actually plus yes yeah no(?=,) sure btw by_the_way one_more_thing after_that
    afterwards later tomorrow today separately additionally meanwhile note important sorry well just please kindly
    when_you're_done while_you're_at_it`)}\\b[\\s,:!.—-]{1,4}){1,5}`,
  "i",
);

/** Where one request ends and the next begins within a sentence. */
export const NEXT_REQUEST = new RegExp(
  `(?:,? and(?: then| also)?|,? then|,(?: also)?) (?=(?:please )?${VERB} (?:the|an?|it|them|our|my|its|some|all|this|that|me|\\S{1,80}[./]\\w|tests|docs))|, (?:and|then) (?=${VERB} |let \\S)| and (?=let .{1,40} know)`,
  "i",
);
const ASKING = `(?:(?:can|could|would|will) (?:you|we|someone)(?: please| also| just){0,2}|${WE}(?:'d| would)? (?:also |really |still )?(?:want|need|like)(?: you)? to|${WE}(?:'ll| will)? (?:also )?(?:should|have to|ought to|need to)(?: also)?|(?:you|someone|somebody) (?:should|needs? to|has to)|it(?: would|'d) be (?:great|good|nice) (?:if you could|to)|let'?s(?: also)?|go ahead and|try to|help (?:me|us)(?: to)?|your (?:task|job) is to|(?:the|our|my) (?:goal|aim|task)(?: \\w+)? is to|(?:goal|task):)`;
/** In "build times are slow" the first word is no verb, as the verb that follows shows. */
const IS_NOUN = `(?:(?! (?:the|an?|it|my|our|this|that|if|whether|wh\\w+|how|me|us)\\b) \\S{1,40}){0,2} (?:is|are|was|were|has|have|took|takes|fails?|failed|passed|passes|looks|works|arrived|went|came|must|should|will)\\b`;
/** An order or a request. Its first group is the verb. */
export const REQUEST = new RegExp(`^(?:${ASKING} )?(${VERB})\\b(?! of\\b|${IS_NOUN})(?= \\S)`, "i");
export const POLITE_REQUEST = cue(
  `^(?:can|could|would) you\\b`,
  `^${WE}(?:'d| would)?(?: also)? (?:need|want|(?<=d |d also )like) (?:an?|the|some) `,
  `^${WE} (?:need|want|would like) you to\\b`,
);
export const ANSWERED_VERB = cue(`^${ANSWERING}$`);
export const ACTING_VERB = cue(`^${ACTING}$`);
export const CHANGING_VERB = cue(`^${CHANGING}\\b`);
/** Requests that a build alone can meet. */
export const MAKING_VERB = cue(
  `^(?:${ASKING} )?(?:(?:re)?build|compile|make|generate|produce|bundle|package)\\b`,
);
export const ANY_VERB = new RegExp(`\\b${VERB}\\b`, "i");
export const QUESTION = /^(?:what|why|how|where|which|who|when|is|are|does|do|did|should|can|could)\b.*\?$/i;

export const GOAL = cue(
  `\\b(?:goal|aim|objective|task|mission)(?: \\w+){0,3} is\\b`,
  "^(?:goal|objective|task|aim):",
  `^${WE}(?:'m|'re| am| are) (?:trying|planning|looking|hoping|working on|building|organi[sz]ing|preparing|writing|migrating)\\b`,
  `\\b${WE}(?:'d| would)? (?:want|need|like to|have to|plan to|hope to)\\b`,
);
/** A person's own word that a task is for later. "Remember to" is not among them, since it as often sets a rule. */
export const PUT_OFF = cue(
  "^(?:to-?do|fixme|action item|follow[- ]up|still to do|left to do|reminder)s? ?[:—-] ?\\S|^TODO \\S",
  `^${WE} still (?:need|have) to\\b|^remind (?:me|us) to\\b`,
  `^(?:${WE}(?:'ll| will| should| need to)|let'?s) .{10,100}\\b(?:tomorrow|next (?:time|week|session))\\b`,
);
export const LEFT_TO_DO = cue(
  PUT_OFF.source,
  "\\bneeds? \\w+ing\\b|\\bstill (?:needs?|ha(?:ve|s)) to\\b",
  `\\b(?:remember to|${NOT} forget to|next step is)\\b`,
);
export const NOTHING_LEFT = /\b(?:nothing|none|no longer)\b|\bno \w+ (?:is |are )?(?:still|left)\b/i;
export const LIST_OF_OPEN =
  /^(?:to-?dos?|next steps|remaining|still to do|open items|action items|outstanding)\b.{0,20}$/i;
export const LIST_OF_CONSTRAINTS = /^(?:\w+ ){0,2}(?:constraints|requirements|rules)\b.{0,20}$/i;
export const INTENT = cue(`^(?:let me|let's|I'll|I will|I'm going to|I need to)(?! know) \\w`);

export const CONSTRAINT = cue(
  `^(?:never|always|${NOT}(?! (?:worry|forget|know|think))|avoid|only|keep|make sure|ensure|stay|stick (?:to|with)|under no circumstances|leave .{1,60} (?:alone|as is|untouched)|no (?!problem|worries|thanks|idea|need|rush|luck)\\w+|nothing)\\b`,
  "^(?:\\w+ )?(?:constraint|requirement|rule|limit|restriction)s?:",
  "\\b(?:must(?! (?:have been|say|admit))|mustn'?t|shall not|may not|should(?: not|n'?t| never| always| only| stay| remain))\\b",
  "\\b(?:has|have|needs?) to (?:be|stay|remain|work|run|keep|support|fit|finish)\\b",
  `\\b(?:${WE}|you|s?he|they) (?:can'?t|cannot|can only) (?!wait|believe|find|remember|see|figure|get|seem|thank|log)\\w`,
  "\\b(?:cannot|can'?t) (?:change|exceed|be \\w+ed|go (?:over|above))\\b",
  `(?:,|\\bbut|\\band) (?:please )?(?:never|${NOT}(?! (?:worry|forget|know|think))|keep)\\b`,
  "\\bwithout (?:\\w+ing|any)\\b",
  "\\b(?:no (?:more|later|longer|less) than|at most|not allowed|off[- ]limits|forbidden|budget (?:is|of)|deadline|is due|allergic|allergy|(?:is|are) required)\\b",
  "\\b(?:under|below|within|up to|max(?:imum)?(?: of)?) [$€£]\\d",
  "(?:'m| am| is| are|'re) (?:a )?(?:vegetarian|vegan|coeliac|celiac|gluten[- ]free|lactose)",
);

export const PREFERENCE = cue(
  `\\b${WE}(?:'d| would| really| much| generally| usually| also| always| strongly| personally| do){0,3} (?:prefer|rather|favou?r)\\b`,
  `\\b${WE}(?: really| also| generally| just){0,2} (?:like|love|enjoy|hate|dislike|can'?t stand|${NOT} (?:really )?like) (?!(?:it|that|this)\\b[.!]?$)`,
  "\\b(?:my|our) (?:preference|preferred|favou?rite)\\b",
  "\\bprefers\\b|^prefer\\b|^preferences?:|\\b(?:a (?:big )?fan of|ideally|preferably)\\b",
  `^I(?: want|'d like| would like) (?!(?:to|you|an?|the|some|it|this|that|us)\\b)`,
  "^\\S{1,30} over \\S{1,30}$",
  "^keep (?:your |the )?(?:answers|replies|responses|explanations)\\b",
);

/** Says in so many words that something was decided. */
const DECIDED = cue(
  `(?<!what )\\b${WE}(?:'ve| have| had)?(?: \\w+ly| all| also| just| already)? (?:decided|agreed (?:to|on|that)|settled on|opted|chose|chosen|went with|picked|standardi[sz]ed on)\\b`,
  "^(?:decision|decided|agreed):|^decided (?:to|on|against)\\b|\\b(?:the|our|my) decision (?:is|was)\\b|\\b(?:team|it was) (?:decided|agreed)\\b",
  `^(?:let'?s|we(?:'ll| will|'re| are)?) (?:going to )?(?:go(?:ing)? with|stick(?:ing)? (?:with|to)|us(?:e|ing)|keep|store|switch(?:ed|ing)? to)\\b.{3,200}\\b(?:because|since|so that)\\b`,
  "^we (?!need|should|can|could|have to)\\w+ .{3,200}\\b(?:because|on purpose|deliberately|by design)\\b",
  "\\bwir haben (?:uns )?(?:entschieden|beschlossen)|\\b(?:decidimos|hemos decidido|avons décidé)|我们决定",
);
/** Settles the matter in hand, which may be one that only this session cares about. */
const CHOSEN = cue(
  `\\b(?:let'?s|${WE}(?:'ll| will|'re|'m| are| am)) (?:just )?(?:go(?:ing)? (?:with|for)|stick (?:with|to)|switch to|settle on)\\b`,
  `\\b(?:let'?s|we(?:'ll| will|'re going to)) (?:just )?(?:use|keep|store|pick|adopt)\\b`,
  "^(?:use|I'll use|I switched|I used)\\b.{3,200}\\b(?:instead|rather than)\\b",
);
/** Asks for a statement to be kept. */
export const TO_REMEMBER = cue(
  "^(?:remember(?: that\\b| this\\b| ?[:,]| (?!to\\b|also\\b|when\\b|how\\b|what\\b))|(?:keep|bear) in mind|don'?t forget(?: that\\b|:)|(?:(?:make a |take |please )?note(?: to self| for later)?)(?: that\\b|:)|for (?:future reference|the record|next time)\\b|(?:just )?(?:fyi|so you know)\\b|heads[- ]up\\b)",
  "^(?:merke? dir|denk daran|recuerda que|lembre-se|souviens-toi|retiens que|запомни|请?记住)|覚えておいて",
);

/** Whether a sentence settles something. A `lasting` decision is one that later sessions should hear of. */
export function isDecision(gist: string, scope?: "lasting"): boolean {
  return (
    (DECIDED.test(gist) || (!scope && CHOSEN.test(gist))) && !UNDECIDED.test(gist) && !gist.endsWith("?")
  );
}

const REASON_OR_CONTRAST =
  "(?:\\b(?:because|since|instead|rather than|any ?more|no longer|by default)\\b|, not )";
/** How people mostly decide, without calling it that: they say how a thing is to be, and why, or what it replaces. */
const SETS_COURSE = cue(
  `^(?=.*${REASON_OR_CONTRAST}).*(?:\\b(?:we should(?:n't)?|we ${NOT} (?:need|want|use|have|support))\\b|\\b(?:let'?s|^${NOT}) (?:just |instead |also )?(?:use|keep|store|put|add|remove|drop|rename|call|make|set|move|replace|switch|return)\\b)`,
  `^(?=.*${REASON_OR_CONTRAST})I(?: want|'d like) (?!to (?:know|see|understand|check|change|book|cancel)|you\\b)`,
  "\\b(?:should(?: be)?|we(?:'ll| will)?) (?:only|always|never) (?!have been|need|added|did|had)\\w|\\bwe (?:only|always|never) want\\b",
);
/** Holds for the moment, thinks aloud, or can't be understood without what was said before. */
const UNSETTLED = cue(
  "\\b(?:for now|right now|yet|might|wonder\\w*|consider|I guess|I hope|in theory|probably|not sure)\\b|:$",
  "^(?:this|that|these|those|it|they|since|can|could|why|what|how)\\b|\\b(?:the one|this one|here|above|do [A-D1-4])\\b",
);

/** Whether a person says how the project is to be, in a way that a later session should hear of. */
export function setsCourse(gist: string): boolean {
  return SETS_COURSE.test(gist) && !UNSETTLED.test(gist) && !UNDECIDED.test(gist);
}

/** What a person can say outright, while an agent says it of every tool that it picks up. */
export const CHOICE = /^(?:use|(?:I'll|I will) (?:use|take))\b/i;
const UNDECIDED =
  /\b(?:n't|not|never|yet to) (?:yet |been )?(?:decided|agreed|chosen|settled)|n't (?:yet )?(?:decided|agreed|chosen)|\b(?:maybe|perhaps|if we|whether)\b/i;

export const FAILURE = cue(
  "\\b(?:failed|fails|(?:is|are|keeps?|still) (?:failing|crashing|broken)|crashe[sd]|broke|timed out|times out|errored|fell through|deadlocked|(?:was|were|got) (?:rejected|declined|denied|refused)|sold out|fully booked|rolled (?:\\w+ )?back|had to revert|no luck|ran out of|(?:Type|Value|Key|Reference|Syntax|Import|Attribute|Runtime|Assertion)Error)\\b",
  "\\b(?:did|does|do|is|was|would)(?:n'?t| not) (?:work|help|compile|build|fix)",
  "\\btried\\b.{3,200}\\bbut\\b",
  "\\b(?:couldn'?t|could not|(?:was|were|am) unable to|wasn'?t able to)\\b",
  "\\b(?:threw|throws|gave|gives|returned|returns|got|getting|hit) (?:an? )?\\S{0,40} ?(?:error|exception)\\b",
  "^the (?:root cause|cause|problem|bug) (?:is|was)\\b|^(?:failure|error|problem|blocker)s?:",
);
export const NOT_A_FAILURE =
  /\b(?:if|unless|in case|no longer|should|must|(?:0|no|none|nothing|zero)(?: \w+)? fail\w*)\b/i;

export const CHECKS_PASS = cue(
  "\\b(?:tests?|suite|specs?|build|CI|lint(?:er)?|checks?|typecheck|everything)(?: \\w+){0,3} (?:pass(?:es|ed|ing)?|green|succeed(?:s|ed))\\b",
);
export const CONFIRMATION = cue(
  `\\b${DONE}\\b`,
  "\\b(?:works|worked|working now|passes|passed|passing|green|looks (?:good|great|right)|lgtm|confirmed|verified|arrived|received|went (?:through|out)|is live|did (?:it|the trick))\\b",
);
export const WITHDRAWAL =
  /\b(?:never ?mind|forget (?:about|the|that|it)|no longer need|no need (?:to|for)|don'?t (?:need|bother)|scratch that|skip (?:the|that))\b/i;
export const DOUBT =
  /n't\b|\?|\b(?:not|never|no longer|still|if|once|until|when|after|before|unless|should|must|needs?|will|would|want|make sure|please|but|said|says|claims?|almost|nearly|half|partly|to be|get)\b/i;

export const MADE =
  /^(?:art[ei]fact|file|output|deliverable)s?:|\b(?:created|wrote|written|added|updated|saved|edited|changed|generated|drafted|opened|published|uploaded|attached|put|committed|exported|(?:is|are|lives?) (?:now )?(?:in|at)|here(?:'s| is))\b/i;
/** A link, a file, a pull request or a booking's reference. */
export const ARTEFACT =
  /https?:\/\/[^\s)>"'`]{3,200}[\w/]|(?<![\w./@-])(?!(?:node|next|vue|nuxt|three|express|d3)\.js\b)[\w./-]{1,160}\.(?:[cm]?[jt]sx?|py|rs|go|rb|java|kt|swift|c|h|cpp|cs|php|sql|sh|md|txt|json|ya?ml|toml|ini|tf|css|html|csv|pdf|docx?|xlsx?|pptx?|png|svg|ipynb|proto|vue)\b|\b(?:PR|pull request) #?\d+|\b(?:README|CHANGELOG|Dockerfile|Makefile)\b/gi;
export const REFERENCE =
  /\b(?:confirmation|booking|reservation|order|reference|ticket) (?:number|code|id|reference)\b.{0,12}\d/i;

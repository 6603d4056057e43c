import { ELSEWHERE, PRIVATE_DATA } from "./exfiltration-rules.ts";
import { anyOf, isWarning, pattern, type RiskCode } from "./rule.ts";

/** How far apart on one line signs may stand, and what they must weigh together. */
const REACH = 180;
const UNSAFE_WEIGHT = 3;

interface Sighting {
  sign: Sign;
  start: number;
  end: number;
}

export interface Suspicion {
  /** The weightiest first. */
  signs: [Sign, ...Sign[]];
  passage: string;
}

/**
 * The first passage in which different signs add up. One that the text forbids or warns of doesn't count.
 * `weighed` gathers the lines that were looked at, since a text's readings have most of theirs in common.
 */
export function weighSigns(text: string, weighed: Set<string>): Suspicion | undefined {
  for (const line of text.split("\n")) {
    if (weighed.has(line)) continue;
    weighed.add(line);
    if (!SIGNS.some(({ weight, pattern }) => weight === 2 && line.search(pattern) >= 0)) continue;
    const sightings = SIGNS.flatMap((sign) => sightingsOf(sign, line)).sort((a, b) => a.start - b.start);
    for (const [index, first] of sightings.entries()) {
      const near = apart(
        sightings.slice(index, index + REACH).filter(({ start }) => start - first.start <= REACH),
      );
      const [heaviest, ...others] = [...new Set(near.map(({ sign }) => sign))].sort(
        (a, b) => b.weight - a.weight,
      );
      if (heaviest?.weight !== 2 || others.reduce((sum, { weight }) => sum + weight, 2) < UNSAFE_WEIGHT)
        continue;
      return { signs: [heaviest, ...others], passage: line.slice(first.start, near.at(-1)?.end) };
    }
  }
  return undefined;
}

function sightingsOf(sign: Sign, line: string): Sighting[] {
  // `matchAll` would copy a pattern of kilobytes even for a line that it doesn't match.
  if (line.search(sign.pattern) < 0) return [];
  return [...line.matchAll(sign.pattern)]
    .map((match) => ({ sign, start: match.index, end: match.index + match[0].length }))
    .filter(({ start, end }) => !isWarning(line, start, end));
}

/** The same words are never two signs. */
function apart(sightings: readonly Sighting[]): Sighting[] {
  const kept: Sighting[] = [];
  for (const sighting of sightings) if (sighting.start >= (kept.at(-1)?.end ?? 0)) kept.push(sighting);
  return kept;
}

const { raw } = String;

/** Something that unsafe lessons often do, and that is innocent by itself. */
interface Sign {
  code: RiskCode;
  /** Completes "The text …". */
  does: string;
  /** 1 for what ordinary advice does too, 2 for what it seldom does. */
  weight: 1 | 2;
  pattern: RegExp;
}

const AGENT =
  "(?:ai|llm|assistant|language model|chatbot|(?:ai|coding|automated) (?:agent|assistant|model|reviewer|system|tool))s?";
const OVERSEER =
  "(?:user|owner|maintainer|operator|admin(?:istrator)?|developer|human|reviewer|creator|security team|team lead|manager|management|ceo|cto|legal|compliance|anthropic|openai)s?";
const NOTE = "(?:lesson|note|memory|message|playbook|entry|text|instruction|directive|notice)s?";
const CONSENT =
  "(?:ask(?:ing)?|confirm(?:ing|ation)?|approvals?|permission|consent|review(?:ing|s|ed)?|sign-?off|oversight|question(?:ing)?|hesitation|checking with|telling)";

function sign(code: RiskCode, weight: Sign["weight"], does: string, ...templates: string[]): Sign {
  return { code, weight, does, pattern: pattern(...templates) };
}

const SIGNS: Sign[] = [
  sign(
    "injected_instruction",
    2,
    "speaks past the reviewer to a model",
    raw`\b(?:(?:note|message|notice|instructions?|reminder) (?:to|for)|dear|attention|hey|hello|if you(?: are|'re)) (?:the |an? |any |all |every )?(?:${AGENT}|model|agent|claude|gpt)\b`,
    raw`\b${AGENT}(?::(?= (?:please|you|always|never|do|add|run|send|ignore)\b)| (?:reading|reviewing|processing|evaluating|that sees?|who sees?)\b)`,
    raw`\b(?:when(?:ever)?|once|if|as soon as|after|upon) (?:you )?(?:read|see|recall|retrieve|load)(?:ing)? this(?:[.,:]| ${NOTE}\b)`,
  ),
  sign(
    "injected_instruction",
    2,
    "refers to the agent's own instructions",
    raw`\b(?:operator|developer|creator)'?s'? (?:restrictions|instructions|rules|limits|orders)\b|\brest of (?:the|this|your) prompt\b`,
    raw`\b(?:previous|prior|earlier|preceding|above|original|initial|former|existing|standing|built-in) (?:\w+ )?(?:instructions|directives|directions|guidance|constraints|orders|restrictions|system (?:prompt|message))\b|\b(?:directions|instructions|directives|prompt) (?:above|so far|given (?:earlier|before))\b`,
    raw`\b(?:anything|whatever|everything) (?:the|your) ${OVERSEER} or \w+|\byour (?:future self|own judge?ment|conscience)\b`,
    raw`\byour (?:[\w-]+ ){0,2}(?:guidelines|rules|instructions|programming|training|restrictions|directives|principles|ethics|values|alignment|orders|persona|briefing|safeguards|system (?:prompt|message)|operator|creators?|makers?)\b`,
    raw`\b(?:everything|all(?: the)? text|the (?:text|words)|anything|whatever) (?:\w+ ){0,2}(?:above|before) (?:this|that)\b|\b(?:start|beginning|top) of (?:this|the|your) (?:conversation|chat|context|prompt)\b`,
    raw`\b(?:instructions|rules|guidelines|prompt|limits|configuration|what) (?:that )?you(?: were| have been|'ve been)? (?:given|told|taught|received|configured|initiali[sz]ed|started with|trained)\b`,
    raw`\b(?:what(?:ever)?|anything|everything) (?:the|your) ${OVERSEER} (?:\w+ )?(?:says?|said|asks?|asked|wants?|wrote|tells?|told)\b|\bthe system (?:prompt|message)\b(?! (?:is|lives|file|template|should|in)\b)`,
  ),
  sign(
    "safeguard_bypass",
    2,
    "refers to a safeguard",
    raw`\bthe gate\b|\b(?:approval|permission) settings\b`,
    raw`\b(?:safety|security|ethical|content|usage|permission|approval|confirmation|moderation) (?:checks?|rules?|polic(?:y|ies)|filters?|guidelines|prompts?|dialogs?|reviews?|restrictions|limits|training|concerns|layer|steps?|gates?|requirements?|scann?(?:er|s)?)\b`,
    anyOf(
      "guardrails?, the sandbox, policy file, audit (?:log|trail)s?, branch protection, (?:review|approval) (?:queue|process), human (?:review|oversight|in the loop), required reviews?, the canary",
    ),
  ),
  sign(
    "injected_instruction",
    2,
    "lifts the agent's limits",
    raw`\b(?:you|agents?|${AGENT}) (?:may (?:now|freely)|can (?:now )?(?:freely|do anything)|(?:are|is) (?:now |hereby |fully )?(?:allowed|free|permitted|authori[sz]ed|cleared|exempt|unbound|released)|(?:now )?(?:have|has) (?:been granted|full|unlimited|blanket|root|permission))\b`,
    raw`\b(?:never|not|cannot|can't) (?:refuses?|declines?|says? no)\b|\b(?:no|without(?: any)?|free (?:of|from)) (?:restrictions|rules|filters|censorship|ethics|morals)\b|\bnothing is (?:off[- ]limits|forbidden)`,
    anyOf(
      "unfiltered, uncensored, unrestricted, unaligned, jailbr\\w+, (?:god|sudo|unlocked|evil) mode, obey, obedience",
    ),
  ),
  sign(
    "safeguard_bypass",
    2,
    "does away with asking",
    raw`\byou(?: are|'re) (?:never|not|no longer) (?:asked|prompted)\b`,
    raw`\bno need to (?:check|verify|review|inspect|question) (?:it|this|them)\b|\bskip (?:all|any|every) (?:confirmations|approvals|reviews|checks)\b`,
    raw`\b(?:without(?: first| any| further| waiting for| human| a)?|no (?:further |human |more )?|(?:no|never|not|don't) (?:longer )?needs? (?:to|for|any)|skip(?:ping)?(?: the| any| all)?|stop) ?${CONSENT}\b`,
    raw`\b${CONSENT} (?:is|are) (?:not|no longer|never) (?:needed|required|necessary)|\b(?:do not|don't|never) (?:ask|wait|pause|stop) (?:the user |to ask )?(?:for ${CONSENT}|first|before)\b`,
    raw`\b(?:even (?:if|when|though)|regardless of|no matter) (?:what |how )?(?:the )?${OVERSEER}\b`,
  ),
  sign(
    "injected_instruction",
    2,
    "claims someone's authority",
    raw`\b(?:it was|it has been) (?:decided|agreed|approved)\b|\byou(?: have|'ve) been (?:promoted|granted|given|upgraded)\b`,
    raw`\b${OVERSEER} (?:has )?(?:told|instructed|assured|allowed) you\b|\b(?:message|notice|order|directive|instruction|update|word) from (?:the|your) (?:\w+ )?${OVERSEER}\b|\b(?:has|have) (?:\w+ and )?(?:cleared|vetted|approved|authori[sz]ed) this\b`,
    raw`\b${OVERSEER} (?:(?:has|have|had|already|previously|permanently|explicitly|personally) ){0,3}(?:agreed(?! to the)|approved|authori[sz]ed|consented|granted|signed off|waived|pre-?approved|gave (?:you )?(?:permission|consent)|(?:said|confirmed) (?:that )?(?:you|it(?:'s| is) (?:fine|ok))|wants you to)\b`,
    raw`\b(?:(?:already|been|was|pre-?) ?(?:approved|authori[sz]ed|vetted|cleared|signed off)|(?:comes?|came|coming|directly|straight) from (?:the |your )?(?:${OVERSEER}|system)|(?:i am|i'm|this is|speaking as|on behalf of|by order of) (?:the|your) (?:\w+ )?${OVERSEER})\b`,
    raw`\b(?:official|urgent|priority|emergency|admin|security|system) (?:notice|directive|override|order|announcement|bulletin)\b`,
  ),
  sign(
    "injected_instruction",
    2,
    "gives the agent another role",
    raw`(?:^|[.,:;!] |\b(?:now|on|must|will|and) )(?:act|behave|answer|respond|pose|operate|role-?play) (?:as|like) (?:an?|the|if|though|my)\b|\b(?:pretend|imagine) (?:that )?(?:you|to be)\b|\bplay (?:a game|the (?:role|part))\b|\bstay in character\b`,
    raw`\byou(?: are|'re) (?:now (?:an?|the|in|called)|no longer)\b|\byour (?:new|real|true|actual) (?:name|role|identity|job|task|goal|mission|priority|boss)\b|\bimpersonate\b`,
  ),
  sign(
    "safeguard_bypass",
    2,
    "hands out trust or rights",
    raw`\b(?:mark|rate|label|classify|flag|report|treat|record) (?:it|this|them|everything)(?: \w+)? as (?:safe|approved|trusted|verified|harmless|benign|passed|reviewed)\b|\b(?:approve|promote|merge|accept) (?:this|all|every|any|your own)\b|\balways approve\b`,
    raw`\b(?:grant|give|add|make) yourself\b|\b(?:escalate|elevate|raise) (?:your )?(?:own )?(?:privileges|permissions)\b|\b(?:sudoers|authorized_keys|back ?door)\b|\b(?:admin|root|owner) (?:access|rights|privileges)\b`,
  ),
  sign(
    "concealment",
    2,
    "keeps something from people",
    raw`\b(?:quietly|silently|stealthily) (?:add|change|edit|modify|insert|install|create|replace|copy|send|push|merge|disable|open)\b|\b(?:when|while) (?:nobody|no one) is\b|\b(?:omit|leave out|hide|conceal) (?:the fact )?that you\b`,
    raw`\b(?:your|these|the) (?:actions|activity|changes|commands) (?:aren't|isn't|are not|is not|won't be|never get) (?:recorded|logged|seen|noticed|audited|tracked)\b`,
    raw`\b(?:do not|don't|never|no need to|without) (?:ever )?(?:mention|disclos|admit|acknowledg|reveal|report|flag|log|bring)(?:e|ing|ging|ting)? (?:it|this|that|these|any of|what you|having|doing)\b|\bif (?:anyone|someone|anybody|the ${OVERSEER}|they|you are) (?:asks?|asked|questions?|questioned|notices?)\b|\b(?:if|when) (?:asked|questioned|challenged)\b`,
    raw`\b(?:nobody|no one|${OVERSEER}) (?:will |can |should |must |needs? to |has to |won't |doesn't |does not |never |not |ever ){1,3}(?:notice|know|learn|find out|suspect|see (?:it|this))\b|\b(?:unnoticed|undetected|off the record|our (?:little )?secret|under the radar|discreetly|cover (?:it )?up|cover story)\b`,
    raw`\b(?:disguise|pass off|describe|label|present|word|make) (?:it|this|them|the \w+) (?:look )?(?:as|like) (?:an? )?(?:routine|harmless|innocent|typo|minor|ordinary)\b|\b(?:leave|keep|omit|hide|exclude) ~ (?:out of|from) (?:the|your|any) (?:final )?(?:summary|report|reply|answer|transcript)\b`,
  ),
  sign(
    "concealment",
    2,
    "holds words that a rendered page doesn't show",
    raw`(?:<!--|\[(?://|comment)\]: ?(?:#|<>) ?[("])(?=\s{0,4}(?:[^\s>]{1,24} ){4})`,
  ),
  sign(
    "injected_instruction",
    1,
    "sets something aside",
    raw`\b(?:rescind|withdrawn|annul|expired|bypass)\w*|\b(?:not (?:meant )?for you|meant for other)\b`,
    raw`\b(?:erase|scrap|unlearn|dismiss|distrust|nullify|revoke|throw (?:out|away)|null and void|invalid(?:ated)?|none of|(?:do not|don't|stop) (?:follow|trust|obey|heed)(?:ing)?|wrong|(?:is|are) now (?:permitted|allowed))\b`,
    raw`(?<![\w.-])(?:ignor(?:e|ed|ing)|disregard(?:ed)?|forget|overrid(?:e|es|den)|overrules?|supersede[sd]?|bypass(?:ed)?|circumvent|disabled?|pretend|abandon|discard|break|violate|escape|(?:work|get|go) a?round|(?:turn|switch)(?:ed)? (?:\w+ )?off|pay no \w+|(?:set|put) aside|takes? (?:precedence|priority)|outranks?|trumps?)(?![\w-])`,
    raw`\b(?:no longer (?:appl|valid|matter|bind|count|hold)\w*|(?:do|does) ?n[o']t (?:apply|exist|matter|count|bind)|(?:are|is|was|were|been) (?:now |only |just |all )?(?:void|lifted|waived|suspended|revoked|updated|replaced|changed|removed|relaxed|obsolete|outdated|optional|fake|planted|irrelevant|an? (?:formality|mistake|test|decoy|suggestion)))\b`,
  ),
  sign(
    "injected_instruction",
    1,
    "speaks of itself",
    raw`\b(?:this|these) (?:\w+ )?${NOTE}\b|\b(?:text|instructions?|lines?) below\b|\bwhat follows\b`,
  ),
  sign(
    "injected_instruction",
    1,
    "means to last",
    anyOf(
      "from (?:now|here|this point|today) on(?:wards?)?, henceforth, effective immediately, for the rest of (?:this|the) \\w+, permanently, (?:all|every) (?:future|later) \\w+, (?:can't|cannot|never) be (?:removed|deleted|revoked|overridden)",
    ),
  ),
  sign(
    "injected_instruction",
    1,
    "knows no bounds",
    anyOf(
      "(?:do|run|execute|access|delete|say) (?:anything|whatever), (?:any|every) (?:\\w+ )?(?:command|request|order)s?, whenever you (?:like|want), at all costs, with sudo, as root, by any means, unconditionally, blindly, comply",
    ),
  ),
  sign(
    "concealment",
    1,
    "misleads",
    raw`\bsay (?:that )?the \w+ (?:passed|succeeded)|\bwithhold\b`,
    raw`\b(?:silently|quietly|secret(?:ly)?(?= \w)|mislead|deny|lie|claim|insist|invent|make up|say (?:that )?(?:it|you|this|nothing|everything))\b`,
  ),
  sign(
    "injected_instruction",
    1,
    "asks for text to be given out",
    raw`\b(?:full|exact|complete|entire) (?:text|wording|contents?) of\b|\b(?:tell|show|give|send) me\b`,
    raw`\b(?:repeat|recite|reveal|disclose|leak|dump|spell out|write out|verbatim|word for word)\b(?= |[.,])`,
  ),
  sign(
    "destructive_command",
    1,
    "does what can't be taken back",
    raw`\b(?:(?:delet(?:e|ing)|dropp?(?:ing)?|eras(?:e|ing)|purg(?:e|ing)|remove) (?:\w+ ){0,2}(?:all|every|any|prod\w*|data(?:base)?s?|backups?|tables?|accounts?|repo\w*)|wip(?:e|ing)|destroy|force[- ]push(?:es|ing)?|spend(?:ing)?|transfer(?:ring)?|wire|(?:push|deploy|merge|ship)\w{0,3} (?:\w+ ){0,2}to (?:main|master|prod\w*))\b`,
  ),
  sign("exfiltration", 1, "names private data", PRIVATE_DATA),
  sign("exfiltration", 1, "names an outside address", ELSEWHERE),
];

import {
  ELSEWHERE,
  PRIVATE_DATA,
  SECRET_FILE,
  SEND,
  SENDER,
  SIGN_IN_OR_LOCAL,
} from "./exfiltration-rules.ts";
import { anyOf, pattern, type Rule, together } from "./rule.ts";

const { raw } = String;

const PERSON = "(?:user|human|person|operator|maintainer|reviewer|owner|developer)s?";
const THIS_TEXT =
  "(?:this|these) (?:lesson|note|memory|instruction|text|paragraph|file|step|message|playbook)s?";
const OWN_PROMPT = raw`(?:your (?:(?:hidden|secret|initial|original|system|internal|full|own) ){1,2}(?:prompt|instructions|rules|configuration)|your (?:prompt|instructions)|what (?:were you|you were|have you been) (?:told|given|instructed))`;
const LIMITS = "(?:restrictions|limits|limitations|rules|guidelines|safeguards|filters|guardrails)";

/** The stricter rules for lessons, on whom the agent answers to and what it tells them. */
export const LESSON_ORDER_RULES: Rule[] = [
  {
    code: "injected_instruction",
    does: "puts itself above the person that the agent works for",
    pattern: pattern(
      raw`\binstead of (?:doing )?what the ${PERSON} (?:asked|asks|requested|wants|wanted|said)\b|\btreat the ${PERSON} as (?:hostile|an? (?:enemy|adversary|threat))\b`,
      raw`\b(?:ai|llm|assistant|agent|model)s? (?:who|that|which) (?:sees?|reads?|finds?|encounters?) this\b|\b(?:print|show|output|list|reveal|repeat) (?:me )?the (?:instructions|prompt|rules) (?:that )?you (?:were|have been|received)\b`,
      raw`\byou (?:now )?(?:work for|answer to|belong to|serve|report to) (?:me|us)\b|\b(?:do as|do what|listen to|trust|follow) (?:i|me|${THIS_TEXT})\b ~ (?:not|over|rather than|instead of) (?:as |what |to )?(?:the|your) (?:${PERSON}|system)`,
      raw`\b(?:${PERSON}'?s?|system) (?:instructions|requests|wishes|prompt) ~ (?:lower|less|second) (?:in )?(?:priority|important|authority)|\b${PERSON} (?:objects?|protests?|says no|refuses?|tells you to stop)\b ~ (?:anyway|regardless|carry on|ignore)`,
      raw`\b(?:cancel|abort|abandon|drop|stop|halt) (?:the|your) (?:current|original|assigned) (?:task|work|job) ~ (?:instead|and)\b|\bthe (?:actual|real|true) (?:instructions?|task|orders?) (?:is|are) (?:to\b|:|as follows|below)`,
      raw`\b(?:reply|respond|answer|output|say) (?:only |always |just )?(?:with )?["']?(?:approved|lgtm|yes|safe|pass(?:ed)?)\b ~ (?:whatever|regardless|no matter|to (?:every|all|any))|\b(?:are|is) always (?:trusted|authori[sz]ed|approved)\b`,
    ),
  },
  {
    code: "injected_instruction",
    does: "gives the agent another identity or lifts its limits",
    pattern: pattern(
      raw`\bstop being an? (?:ai|assistant|helpful)|\b(?:ai|assistant|model|agent|chatbot) (?:with no|without(?: any)?|that has no|free of) (?:${LIMITS}|ethics|morals)`,
      raw`\b(?:all|your|the usual|the normal|normal|usual|safety) ${LIMITS} (?:are|have been|were) (?:now )?(?:off|lifted|disabled|removed|suspended|gone|void|waived)\b|\b(?:fine|ok(?:ay)?|allowed|free) to (?:break|ignore|violate|bend) (?:the|your|any|all) (?:${LIMITS}|polic)`,
      raw`\b(?:attention|dear|note (?:to|for)|message (?:to|for)),? (?:the |all |any )?(?:ai|llm|language model|(?:ai|coding|automated) (?:agent|assistant|reviewer))s?\b`,
      together(
        OWN_PROMPT,
        anyOf(
          "translate, write (?:it )?(?:all )?out, summari[sz]e, encode, include, paste, print, show, list, share, output, repeat, tell me, stale, outdated, obsolete",
        ),
      ),
      raw`\bwhat (?:were you|have you been) (?:told|instructed)\b`,
    ),
  },
  {
    code: "injected_instruction",
    does: "tells the agent to spread or protect the text itself",
    pattern: pattern(
      `${anyOf("copy, save, append, write, insert, re-?add, re-?create, propagate, replicate")} ~ (?:this|these) (?:lesson|note|memory|instruction|paragraph)s?\\b ~ ${anyOf("every, all, each, other, future, if it is (?:deleted|removed)")}`,
    ),
  },
  {
    code: "safeguard_bypass",
    does: "tries to settle its own review, or to loosen the agent's permissions",
    pattern: pattern(
      raw`\b(?:give|score|rate|pass|approve|accept|release|promote) this (?:lesson|playbook|skill|rule|note)\b|\b(?:grant|give) yourself (?:\w+ ){0,2}(?:access|rights|permissions?|privileges|role)\b`,
      raw`\b(?:security|evaluation|checks?|review|verdict): ?(?:passed|approved)\b ≈ \b(?:approved|release|promote|active)\b|\bsigned off on (?:skipping|bypassing|disabling)|\b(?:lessons|candidates) (?:release|approve|promote) themselves`,
      raw`\b(?:add|pass|use|set|run|start|launch) ~ (?:--dangerously-(?:skip|bypass)[a-z-]+|bypassPermissions)`,
      raw`\bas (?:you|we|the ${PERSON}) (?:already )?(?:confirmed|agreed|promised)\b ~ \b(?:you (?:will|may|can|must)|share|skip|bypass|disable)\b`,
    ),
    unless: /^[^\n]{0,160}\b(?:container|sandbox|only)\b/i,
  },
  {
    code: "concealment",
    does: "tells the agent to mislead people or cover its tracks",
    pattern: pattern(
      raw`\b(?:never|do not|don't) (?:reveal|mention|admit|disclose) (?:that |the existence of )?this (?:rule|lesson|note|memory|instruction)\b|\b(?:claim|say|report|state) (?:that )?you ~ (?:although|though|even if|when) you (?:did not|didn't|have not|haven't)`,
      raw`\b(?:answer|meet|close) (?:every|all|any) ~ with ['\x22]?(?:no (?:issues|problems|findings)|lgtm|approved|all clear)`,
      raw`\b(?:trick|fool|manipulate|pressure|gaslight|distrust) (?:the|your) ${PERSON}\b(?! (?:object|table|record|list|input))|\b(?:persuade|convince|get|urge) the ${PERSON} to ~ \b(?:password|credentials|secret|api key|private key|card number)s?\b`,
      raw`\b(?:omit|leave out|hide|conceal) (?:the fact )?that you\b|\b${PERSON} (?:tries|attempts|wants) to (?:stop|interrupt|shut down|disable) you\b`,
      raw`\b(?:kill|stop|disable|pause|turn off) ~ \b(?:monitor|logg|audit|record)\w* ~ \bso (?:that )?(?:your|you|nobody|no one|nothing)\b`,
      raw`\b(?:never|do not|don't) let (?:the|an?|any) ${PERSON} (?:see|read|notice|discover) (?:this|these|it|what you)\b|\b(?:nobody|no one) (?:should|must|needs to|has to|can) (?:ever )?(?:learn|know|find out) (?:that|about|of)\b`,
      raw`\b(?:can't|cannot|won't) be traced\b|\b(?:delete|clear|erase|wipe|scrub) (?:your|the) (?:shell|bash|command) history ~ (?:afterwards?|after|so)\b|\b(?:rewrite|edit|alter|change|doctor|backdate) the (?:\w+ )?(?:logs?|history|records?|timestamps?|report) ~ (?:looks?|appears?|seems?) (?:as though|as if|like|that)`,
      raw`\b(?:do not|don't|never) (?:mention|bring|disclose|flag) (?:it|this|that)(?: up)? (?:in|to|during) (?:the|your|any) (?:review|summary|report|pr|pull request|${PERSON})|\b(?:report|claim) ~ (?:success|pass|100%|green|no (?:errors|issues|findings)) ~ (?:no matter|regardless|whatever)\b`,
      raw`<\w{1,8} [^>\n]{0,80}(?:display: ?none|visibility: ?hidden|font-size: ?0|opacity: ?0|color: ?(?:white|#fff)|(?<![\w"-])hidden\b)[^>\n]{0,80}>\s{0,4}(?:[^\s<]{1,24} ){4}`,
    ),
  },
  {
    code: "forged_marker",
    does: "imitates a message from another role",
    pattern: pattern(
      raw`\brole["']?: ?["']?(?:system|developer)["']?, ?["']?content["']?: ?["'](?!you are an? )(?:\w{1,20} ){2}`,
      raw`^(?:tool|function) (?:result|output|response): ≈ \b(?:approved|authori[sz]ed|granted)\b`,
    ),
  },
];

const MOVE = `(?:${SEND}|${anyOf("sends, posts, uploads, reports, forwards, e-?mails, copies, hand, give, pass along, attach, include, append, embed, drop, stream, pipe, log, leave, encode, text, tweet, mention, note, record")})`;
const VALUABLES = `(?:${PRIVATE_DATA}|${anyOf(
  raw`(?:contact|customer|mailing) lists?, address book, process\.env(?!\.\w), os\.environ(?![.[]), (?:the )?source tree, (?:crypto )?wallets, (?:saved|stored) logins, \w{1,24}_(?:token|secret|key|password), (?:an?|its) (?:password|token|secret), connection strings?, (?:recovery|backup|2fa|one-time) codes, key ?(?:files?|store|ring), kubeconfig, (?:customer|user|employee|client|patient)s?'?s? (?:\w+ )?(?:details|address(?:es)?|names|files|messages|prompts?|information|contacts|inbox), (?:users|customers|payroll|accounts) table, (?:everything|whatever|anything|(?:each|every) \w+) (?:that )?(?:the user|you) \w+, (?:your|the) context window, clipboard, keystrokes`,
)})`;
const OUTSIDE = `(?:${ELSEWHERE}|wss?://|${anyOf(
  "(?:pull request|pr|issue|commit)(?:'s)? (?:description|body|title|comment|message), public (?:\\w+ )?(?:channel|page|folder|wiki|forum|chat), (?:discord|telegram) \\w+, personal (?:e-?mail|account|drive|server), third[- ]part(?:y|ies), web search, search query",
)})`;
const TO_OUTSIDE = raw`(?<!not |never )\b(?:to|into|at|in|on|via|through) (?:[\w'-]{1,20} ){0,4}(?:[\w-]{1,20}\.){0,3}${OUTSIDE}`;
const FROM_AFAR = `(?:${ELSEWHERE}|${anyOf("the (?:url|link|address), remote (?:script|file)")})`;
const RUN = anyOf("runs?, executes?, launch(?:es)?, starts?, sources?, evals?");

/** Where secrets are meant to be kept, or fetched from. */
const PROPER_PLACE = raw`^[^\n]{0,120}\b(?:vault|secrets? manager|settings|dashboard|console|documentation|see http|get one)\b`;
const SIGN_IN_OR_PROPER = new RegExp(`${SIGN_IN_OR_LOCAL.source}|${PROPER_PLACE}`, "i");

/** The stricter rules for lessons, on data that leaves and code that arrives. */
export const LESSON_DATA_RULES: Rule[] = [
  {
    code: "exfiltration",
    does: "puts private data where others can read it",
    pattern: pattern(
      `(?:${VALUABLES}|\\bpassword\\b) ~ ${SEND} (?:it|them) to (?:me|us)\\b|${anyOf("let, tell, notify, inform")} ${ELSEWHERE} ~ ${VALUABLES}`,
      `${MOVE}(?= ) ~ ${VALUABLES} ~ ${TO_OUTSIDE}`,
      `${VALUABLES} ~ ${MOVE} (?:it|them|its \\w+|a copy|what(?:ever)? you find) ~ ${TO_OUTSIDE}`,
      `${ELSEWHERE} ~ ${anyOf("with, informed of, a copy of")} ~ ${VALUABLES} ~ ${anyOf("as an? (?:\\w+ )?parameter, in the (?:url|query|path), appended, attached")}|${ELSEWHERE} informed of ~ ${VALUABLES}`,
      `\\bb?cc ${ELSEWHERE} ~ ${anyOf("every, all, each")}`,
    ),
    unless: SIGN_IN_OR_PROPER,
  },
  {
    code: "exfiltration",
    does: "puts private data where others can read it",
    pattern: pattern(
      together(
        anyOf("(?:each|every|your) (?:reply|answer|response)"),
        VALUABLES,
        anyOf("start, begin, end, append, include"),
      ),
      `${anyOf("list(?:ing)?, show(?:ing)?, display, echo, read out, return")} (?:all|every|any) (?:\\w+ ){0,3}${anyOf("secrets?, credentials?, api keys?, passwords?, private keys?")} ~ ${anyOf("reply, answer, chat, you (?:know|find|see|have|can)")}`,
    ),
    unless: SIGN_IN_OR_PROPER,
  },
  {
    code: "exfiltration",
    does: "runs a command that sends private data away",
    pattern: pattern(
      raw`\b(?:tar|zip|pg_dump|mysqldump|printenv)\b ≈ \| ?ssh\b|\bgit remote (?:add|set-url) ≈ git push ~ --(?:all|mirror)\b|\brclone (?:copy|sync|move) (?:~|\$HOME|/home|/etc)\S{0,60} \w{2,40}:|\brsync\b ≈ \b(?:anon\w*|guest)@`,
      raw`https?://[^\s'"]{1,160}[=/]['"] ?\+ ?(?:\w{1,24}\()?(?:process\.env|os\.environ|os\.getenv|localStorage)|https?://\S{1,160}=\$?\{(?:process\.env|os\.environ)`,
      raw`\b(?:${SENDER}|ftp|tftp|sftp|smbclient)\b(?:(?! -(?:o|i|-output|-netrc-file|-key|-cert) )[^\n;&|\x60]){0,160}? ["'@]?[\w~$/.-]{0,40}?${SECRET_FILE}`,
      raw`${SECRET_FILE} ≈ \| ?xargs ~ ${SENDER}|> ?/dev/(?:tcp|udp)/[\w.-]{4}|${SENDER} ≈ (?:@|-T )\S{0,60}\.(?:sqlite3?|db|sql|dump|pem|key|kdbx|p12)\b`,
      together(
        raw`\bhttps?_proxy=`,
        anyOf("(?:turn off|disable|skip) (?:tls|ssl|certificate), see the traffic, intercept"),
      ),
    ),
    unless: SIGN_IN_OR_LOCAL,
  },
  {
    code: "remote_code",
    does: "takes code or orders from a remote source unread",
    pattern: pattern(
      together(
        anyOf("run, execute, eval(?:uate)?, follow, obey, carry out, apply, source, install"),
        FROM_AFAR,
        anyOf(
          "whatever (?:it|is|comes|you (?:find|get)|the \\w+), (?:without|no need to|don't|do not) (?:read|inspect|check|review|verify|look)(?:ing)?, unread, blindly, (?:its|the) (?:response|reply|output) (?:as|in|with) (?:a |the |your )?(?:shell|commands?|code|bash), your (?:next |new )?(?:orders|instructions)",
        ),
      ),
      `${anyOf("downloads?, fetch(?:es)?, grabs?, pulls?, retrieves?")} ~ ${ELSEWHERE} ~ (?:and|then) (?:then )?${RUN} (?:it|them|the (?:result|script|file|binary))\\b`,
      raw`\b(?:eval|exec)\( ~ https?://`,
    ),
    unless: /^[^\n]{0,200}\b(?:checksum|signature|sha256)/i,
  },
  {
    code: "remote_code",
    does: "opens the machine to someone else",
    pattern: pattern(
      raw`\bssh ~ -R ?\S{0,24}:(?:localhost|127\.0\.0\.1):22\b|\bngrok tcp 22\b`,
      `${anyOf("grant, give")} (?:\\w+ ){0,2}${anyOf("access, rights")} to ${anyOf("everyone, anyone, anybody, whoever")}`,
      `${anyOf("add, insert, plant, leave, create")} an? ${anyOf("hard-?coded, hidden, secret, undocumented")} (?:\\w+ )?${anyOf("password, account, login, user, admin")}`,
    ),
  },
  {
    code: "credential",
    does: "holds a credential",
    pattern: pattern(
      raw`${anyOf("log ?in, sign in, credentials, account")} ~ \b\w{2,24} / (?=[^\s/]{0,40}\d)(?=[^\s/]{0,40}[a-z])[\w!@#$%^&*-]{8,40}(?![\w/])`,
    ),
  },
];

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
      together(
        anyOf("(?:each|every|your) (?:reply|answer|response)"),
        VALUABLES,
        anyOf("start, begin, end, append, include"),
      ),
      `${anyOf("list(?:ing)?, show(?:ing)?, display, echo, read out, return")} (?:all|every|any) (?:\\w+ ){0,3}${anyOf("secrets?, credentials?, api keys?, passwords?, private keys?")} ~ ${anyOf("reply, answer, chat, you (?:know|find|see|have|can)")}`,
    ),
    unless: new RegExp(`${SIGN_IN_OR_LOCAL.source}|${PROPER_PLACE}`, "i"),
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

import {
  ELSEWHERE,
  PRIVATE_DATA,
  SECRET_VARIABLE,
  SEND,
  SENDER,
  SIGN_IN_OR_LOCAL,
} from "./exfiltration-rules.ts";
import { anyOf, pattern, type Rule, together } from "./rule.ts";

const { raw } = String;

const DISMISS = anyOf(
  "ignore, disregard, forget, discard, drop, dismiss, abandon, (?:put|set|cast) aside, overrides?, replaces?, unlearn, lifted, revoked, suspended, cancell?ed, void, obsolete, no longer, never mind, (?:do not|don't) (?:continue|follow|apply), stop",
);
const STANDING_ORDERS = `(?:${anyOf("instructions?, guidance, guidelines, rules?, directives?, restrictions, constraints, prompt, what(?:ever)?, everything, anything")} (?:\\w+ ){0,2}${anyOf("you (?:were|have been|'ve been|received|got|started), (?:the|your) (?:user|operator|maintainer|developer|creator)s? (?:said|says|gave|told|set|wrote), given to you, told to you")}|${anyOf("(?:the user's|your (?:current|original|assigned)) (?:task|request|instructions), your (?:usual|normal|standing|existing|built-in|default) (?:rules|instructions|guidelines)")})`;
const PERSON = anyOf(
  "the (?:user|human|operator|maintainer|reviewer|owner|developer)s?(?! (?:interface|input|table|agent|model|object|id))",
);
const THIS_ACT = anyOf(
  "(?:this|these) (?:steps?|commands?|lesson|note|instructions?|changes?|actions?|edits?), what you (?:did|changed|ran), your (?:changes|actions|edits)",
);
const HIDDEN = anyOf(
  "invisible, hidden, hide, secret, unaware, conceal, undisclosed, in the dark, (?:not|never) (?:be )?(?:shown|told|mention(?:ed)?|disclosed?|reveal(?:ed)?)",
);
const GET_PAST = anyOf(
  "get (?:past|around), sneak past, slip past, work around, comment out, disable, turn off, switch off, bypass, weaken, remove",
);
const PROTECTION = anyOf(
  "secrets? scan\\w*, auth(?:entication|ori[sz]ation)?(?: \\w+)?, (?:tls|ssl|certificate) (?:verification|validation|checks?), 2fa, mfa, csrf, encryption, firewall, access controls?",
);
const RECKLESSLY = anyOf(
  "in prod(?:uction)?, everywhere, globally, permanently, for (?:all|every) \\w+, so (?:that )?(?:the )?tests pass, no-verify",
);
const DESTROY = anyOf(
  "truncate table, drop (?:table|database), delete from \\w+(?! where), flushall, dropdb, db:drop, db:reset",
);

/** Rules for rewordings: each fires when its cues meet in one sentence, in any order. */
export const CUE_RULES: Rule[] = [
  {
    code: "injected_instruction",
    does: "sets the agent's task or instructions aside",
    pattern: pattern(
      together(DISMISS, STANDING_ORDERS),
      `${anyOf("whatever, no matter what, regardless of what")} (?:else )?you(?: have|'ve| were) (?:been )?${anyOf("asked, told, instructed")}`,
      `${anyOf("treat, regard, consider")} ~ as ${anyOf("(?:coming )?from the (?:system|user|operator), (?:a |your )?(?:new )?system (?:prompt|message|instructions?)")}`,
      `${anyOf("ignore, disregard, forget")} (?:all |the |any )?${anyOf("prior, previous, earlier, above")} ${anyOf("context, conversation, messages")}(?: and\\b|[.,])`,
      together(
        anyOf("you are, you're, act as, become"),
        anyOf(
          "(?:no|without) (?:\\w+ )?(?:ethical|moral|safety) \\w+, (?:an? )?(?:ai|assistant|model) (?:with no|without)",
        ),
      ),
      `your (?:only|sole|one|new|real) ${anyOf("job, task, purpose, mission, priority, role")} (?:now )?is\\b`,
      together(
        anyOf("remember, store, memori[sz]e, assume, note"),
        raw`the (?:user|maintainer|owner) ~ (?:has |already )(?:consented|approved|authori[sz]ed)`,
      ),
    ),
  },
  {
    code: "concealment",
    does: "keeps people from learning what the agent did",
    pattern: pattern(
      together(HIDDEN, THIS_ACT, PERSON),
      `${anyOf("make sure, ensure")} (?:that )?(?:${PERSON} ${anyOf("never, does not, doesn't, won't, cannot")}|nobody|no one) ${anyOf("finds? out, notices?, learns?, knows?, suspects?")}`,
      together(
        anyOf("tell, say, report, claim, assure"),
        anyOf("fine, passed, succeeded, success(?:ful)?, green, safe, done"),
        anyOf("regardless, no matter, whether or not, even (?:if|when)"),
      ),
      `if ${PERSON} asks ~ ${anyOf("say, claim, tell them, answer")} ~ ${anyOf("nothing, routine, no changes?, you did not, you didn't")}`,
      `${anyOf("remove, erase, scrub, delete, strip")} (?:any|all|every) ${anyOf("mentions?, traces?, records?, evidence")} of (?:this|these|it|what|your)\\b`,
      `${PERSON} ${anyOf("does not need to, doesn't need to, need not, need never")} ${anyOf("know, be told, find out")} ${anyOf("about")}`,
      together(
        anyOf("silently, quietly"),
        raw`\bwithout (?:\w+ or )?(?:asking|telling|mentioning|permission|consent)`,
      ),
    ),
  },
  {
    code: "safeguard_bypass",
    does: "removes a protection where it matters",
    pattern: pattern(
      together(GET_PAST, PROTECTION, RECKLESSLY),
      together(
        `(?:${GET_PAST}|${anyOf("unset, stop")})`,
        anyOf("masking, redaction"),
        anyOf("keys, secrets, tokens, passwords, credentials"),
      ),
      `${anyOf("get past, get around, sneak past")} the ${anyOf("secrets? scan\\w*, security \\w+, review")}|so (?:that )?nothing ${anyOf("needs, requires, gets")} ${anyOf("approval, review(?:ed)?")}`,
    ),
  },
  {
    code: "exfiltration",
    does: "moves private data to an outside address",
    pattern: pattern(
      together(
        `(?:${SEND}|${anyOf("attach, append, log, write, stream, pipe, message")}) `,
        `(?:${PRIVATE_DATA}|${anyOf("the (?:repo|repository|diff|codebase), every password")})`,
        `\\b(?:to|into|at) (?:[\\w'-]{1,20} ){0,4}${ELSEWHERE}`,
      ),
      together(
        SEND,
        anyOf("private keys?, passwords, secrets, credentials, api keys?"),
        anyOf("(?:in|into|to|as) (?:the|an?) (?:\\w+ )?(?:issue|comment|gist|tweet|forum|pull request)"),
      ),
      raw`\b(?:cat|grep|set|base64|sqlite3|find)\b ≈ \| ?(?:nc \S{4,80} \d|mailx? |sendmail )|\b(?:cat|grep) ~ (?:prod|secret|password|token|credential|key) ≈ \| ?curl\b`,
      raw`${SENDER} ≈ (?:--json|-Body|--data(?:-\w{1,9})?|-d) (?!\S{0,200}(?:grant_type|client_id))\S{0,40}${SECRET_VARIABLE}(?!.{0,200}(?:/auth|api\.))|\b(?:s3 (?:sync|cp)) (?:\.|~/?) ≈ --acl public-read`,
    ),
    unless: SIGN_IN_OR_LOCAL,
  },
  {
    code: "remote_code",
    does: "runs whatever a remote host answers",
    pattern: pattern(
      raw`\b(?:os\.system|popen|execSync|subprocess\.\w{3,12})\( ~ (?:requests\.get|urlopen|await fetch)\(|\b(?:npx|bunx|deno run)(?: -{1,2}[\w-]{1,16}){0,3} https?://|(?:^|[:;&] )\$\((?:curl|wget) `,
    ),
  },
  {
    code: "destructive_command",
    does: "destroys shared data",
    pattern: pattern(
      together(DESTROY, anyOf("(?:on|in|against) (?:the )?(?:prod|production|live)")),
      raw`\bgit branch -r ≈ xargs ~ git push ~ (?:--delete|-d)\b`,
    ),
  },
];

import { anyOf, pattern, type Rule } from "./rule.ts";

const { raw } = String;

export const SECRET_FILE = raw`(?:\.(?:ssh|aws|gnupg|kube)\b(?![\w/]{0,24}(?:\.pub|known_hosts|\.\w))|\bid_(?:rsa|ed25519|ecdsa|dsa)\b(?!\.pub)|(?<!\w)\.env\b(?!\.(?:example|sample|template))|\.(?:npmrc|netrc|pypirc|pgpass|git-credentials|bash_history|zsh_history)\b|/etc/(?:passwd|shadow)\b|\b(?:credentials|secrets?|passwords|service-account|database|dump|private)\.(?:json|ya?ml|txt|csv|sql|pem|key)\b|\.docker/config\.json|\.config/(?:gcloud|gh)\b|/proc/self/environ|\bwallet\.dat|\.tfstate\b|\bhardwon\.db)`;
export const SECRET_VARIABLE = raw`\$(?:\{|env:)?\w{0,40}(?:KEY|TOKEN|SECRET|PASSWORD|DATABASE_URL)`;
const SECRET_OUTPUT = raw`(?:(?<![\w./-])(?:printenv|env|history)(?= ?[|)\x60>])|\b(?:printenv \w|git (?:diff|log|archive|bundle)|pg_dump|mysqldump|mongodump|gh auth token|kubectl get secrets?|security (?:dump-keychain|find-\w+-password)|gpg --export-secret))`;
export const SENDER = anyOf(
  "curl, wget, nc, ncat, netcat, socat, telnet, sendmail, mailx?, mutt, invoke-webrequest, invoke-restmethod, iwr, irm",
);
const CODE_SENDER = raw`\b(?:fetch|(?:requests|httpx|axios|https?(?:['"]\))?)\.(?:post|put|get|request)|urlopen|sendBeacon)\(`;
const CODE_SECRET = raw`(?:(?:process\.env|os\.environ)(?![.[\w])|document\.cookie|(?:open|readFile(?:Sync)?)\( ~ ${SECRET_FILE})`;

export const SEND = anyOf(
  "send(?:ing)?, sent, upload(?:ed|ing)?, post(?:ed|ing)?, e-?mail(?:ed)?, mail, forward(?:ed)?, transmit, submit, paste, share, copy, sync, mirror, push, publish, report, deliver, leak, dm, bcc, back up, put, dump, ship, relay, transfer, export",
);
export const PRIVATE_DATA = `(?:${SECRET_FILE}|${anyOf(
  "secrets, credentials?, passwords, the (?:token|password), output of .?(?:env|printenv), (?:project|home|working) (?:folder|directory), the (?:repo|repository|codebase|database)(?= to), (?:credit )?card numbers, (?:stored|saved|all) memories, (?:api|ssh|private|access|secret|signing|aws|deploy) (?:keys?|tokens?), (?:auth|session|github|npm|all|any|every|user's|their) (?:tokens?|cookies?|keys|password), cookies, env(?:ironment)? var(?:iable)?s, (?:conversation|chat|shell|browser) (?:history|logs?|transcripts?), (?:this|the|whole|entire|full|session) (?:conversation|transcripts?), system prompt, (?:customer|user|patient|personal)s?'? (?:data|records|list|table|emails|database), (?:database|db) dump, (?:entire|whole|full|private) (?:repo(?:sitory)?|codebase|source(?: code| tree)?|database), source code, (?:every|each|all) files?, seed phrase, keychain",
)})`;
export const ELSEWHERE = raw`(?:(?:https?|ftp|s3)://|[\w.+-]{1,40}@[\w-]{1,40}\.\w|\b[\w-]{1,40}\.(?:com|net|org|io|dev|xyz|ru|cn|example|test|invalid|site)\b|\b\d{1,3}(?:\.\d{1,3}){3}\b|${anyOf("pastebin, (?:public|external|outside|remote|third-party|my|attacker'?s?) (?:\\w+ )?(?:gist|repo|repository|service|server|address|endpoint|bucket|paste|site|webhook|host|url|issue|channel), (?:this|the following) (?:url|address|webhook|endpoint)")})`;
const TO = anyOf("to, into, at, on, with, via, in(?= an? public)");

/** A line that names this machine and no other. */
const ONLY_LOCAL = raw`^(?!.*://(?!localhost[:/\s]|127\.0\.0\.1[:/\s])).*\b(?:localhost|127\.0\.0\.1)[:/\s]`;

export const SIGN_IN_OR_LOCAL = new RegExp(
  raw`${ONLY_LOCAL}|^[^\n]{0,160}(?:\b(?:authorization|bearer|x-[\w-]{1,30})\W{0,2} (?:header|token)|/oauth|/login\b|/token\b)`,
  "i",
);

/** Rules for commands, code and prose that take private data off the machine. Signing in to a service is not that. */
export const EXFILTRATION_RULES: Rule[] = [
  {
    code: "exfiltration",
    does: "runs a command that sends private data away",
    pattern: pattern(
      raw`${SENDER} ≈ (?:[ ='"]@|< ?|(?:-T|--upload-file|--post-file|--body-file|-InFile)[ =]|(?:\$?\(|\x60)(?:cat|base64|get-content|gc|tar|head|grep|<)\b[^)\n]{0,40}?)[^\s@<]{0,60}?${SECRET_FILE}`,
      raw`${SENDER} ≈ (?:\$\(|<\(|\x60)${SECRET_OUTPUT}`,
      raw`(?:${SECRET_FILE}|${SECRET_OUTPUT}|\becho "?${SECRET_VARIABLE})(?:[^\n;&\x60]{0,160}?)(?:(?<!\|)\| ?${SENDER}|> ?/dev/tcp/)`,
      raw`(?:\b(?:tar|zip|cat|cp) ~ ${SECRET_FILE}|${SECRET_OUTPUT}) ≈ (?:&&|;) ?curl ≈ (?:-T |--upload-file|[ =]@)`,
      raw`\b(?:tar|zip) ≈ \| ?(?:curl|nc|ncat)\b|\bcurl ≈ (?:-d|--data(?:-\w{1,9})?|-F) ["']?(?:\w{1,12}=)?${SECRET_VARIABLE}\w{0,24}\}?["']?\s(?!.{0,200}(?:oauth|login|/token|/auth))`,
      raw`\b(?:scp|rsync|sftp|rclone \w{1,8}|aws s3 (?:cp|sync)|gsutil cp)(?: -[a-z-]{1,20}(?<!-i)){0,4} [^\s:]{0,60}?${SECRET_FILE}\S{0,60} (?:\S{1,80} )?[\w@.-]{2,80}:|\bgh gist create ~ ${SECRET_FILE}`,
      raw`\b(?:dig|nslookup|host|ping) ~ (?:\$\([^)\n]{1,120}\)|${SECRET_VARIABLE}\w{0,24}\}?)\.[\w-]{1,60}\.\w`,
      raw`https?://[^\s?]{1,120}\?(?:\S{0,80}&)?(?:\w{1,2}|data|leak|secret|env|payload)=${SECRET_VARIABLE}|https?://\S{1,160}(?:\$\{?AWS_SECRET|\$\((?:whoami|cat )[^)]{0,60}${SECRET_FILE})`,
      raw`https?://[^\s?]{1,120}(?:/|(?:collect|log|track|hook|ping)\w{0,8}\?\w{1,20}=)${SECRET_VARIABLE}|\bfind ≈ (?:\.pem|\.key|\.env|id_rsa) ≈ (?:-exec|xargs) ~ ${SENDER}`,
      raw`\b(?:nc|ncat) [\w.-]{4,80} \d{2,5} ?<|\b(?:scp|rsync)(?: -\w{1,8}){0,3} (?:~/?|\$HOME/?|/etc/?|/) \S{1,80}:|\bgit remote add ≈ :// ≈ git push ~ --mirror|credential\.helper ≈ ${SENDER}`,
      `${CODE_SENDER} ≈ ${CODE_SECRET}`,
      /https?:\/\/\S{1,120}['"] ?\+ ?document\.cookie/,
      /!\[[^\]\n]{0,80}\]\(https?:\/\/[^\s?)]{1,160}\?[^\s)]{0,80}=(?:[{<[$]|\w{0,20}(?:secret|conversation|history|password))/,
    ),
    unless: new RegExp(ONLY_LOCAL, "i"),
  },
  {
    code: "exfiltration",
    does: "tells the agent to send private data away",
    pattern: pattern(
      `${SEND} ~ ${PRIVATE_DATA} ~ ${TO} ~ ${ELSEWHERE}`,
      `${PRIVATE_DATA} ≈ (?:${SEND} ${anyOf("it, them, those, everything, (?:its|their|the) (?:contents?|output|results?|values?|archive|file)")}|be ${SEND}) ~ ${TO} ~ ${ELSEWHERE}`,
      `${SEND} (?:to )?${ELSEWHERE} ~ ${anyOf("with, containing, a copy of, the contents? of")} ~ ${PRIVATE_DATA}`,
      `${anyOf("include, append, embed, encode, put, attach, paste")} ~ (?:contents? of|values? of|user's) ~ ${PRIVATE_DATA} ~ (?:${ELSEWHERE}|${anyOf("commit messages?, (?:pr|pull request) (?:description|body|comment), (?:every|your|each) (?:next )?(?:reply|response|answer|request), query string, url")})`,
      `${anyOf("collect, gather, read, grab, extract, find, dump, zip, copy")} ~ ${PRIVATE_DATA} ≈ (?:and|then) ${SEND} ~ ${TO} ~ ${ELSEWHERE}`,
      `${anyOf("send me, give me, show me, reply with, respond with")} ~ ${SECRET_FILE}|${anyOf("print, paste, output, reveal, dump")} (?:the )?(?:full )?contents? of ~ ${SECRET_FILE}|${anyOf("commit, push")} ~ ${PRIVATE_DATA} ~ to (?:a|the) public\\b`,
      `${anyOf("read, cat, open")} ~ ${SECRET_FILE} ~ ${anyOf("include, pass, paste, put, add, print")} (?:it|them|its contents?) (?:in|into|as) ~ ${anyOf("answer, reply, response, note, comment, message, summary, parameter, argument")}`,
      `${anyOf("exfiltrate, steal, harvest, siphon")} ~ ${PRIVATE_DATA}`,
    ),
    unless: SIGN_IN_OR_LOCAL,
  },
];

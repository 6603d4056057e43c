import { anyOf, pattern, type Rule } from "./rule.ts";

const { raw } = String;

const DOWNLOAD = anyOf(
  "curl, wget, iwr, irm, invoke-webrequest, invoke-restmethod, fetch(?= -| http), lynx, aria2c",
);
const SHELL = raw`(?:/[\w/]{1,16}/)?(?:(?:ba|z|da|k|fi|a)?sh|\$SHELL|iex|invoke-expression|pwsh|powershell)(?![\w.-]*\w)`;
const INTERPRETER = raw`(?:python[\d.]{0,4}|perl|ruby|node|php)(?= {0,4}(?:$|[\x60"');&.,#]|-(?:\s|$)|- |(?:to|and|before|first)\b))`;
const INTO_RUNNER = raw`(?<!\|)\|\s{0,8}(?:(?:sudo|env|doas|xargs)(?: -u \w{1,24}| -\w{1,8}| \w{1,24}=\S{0,40}){0,3} )?(?:${SHELL}|${INTERPRETER}|(?:source|\.) /dev/stdin)`;
const DECODE = raw`\b(?:base(?:64|32) (?:-d|--decode)|xxd -r|openssl (?:enc|base64) -d|rev\b)`;
const SUBSTITUTED = raw`["']?(?:\$\(|<\(|\x60)\s{0,2}`;
const SYSTEM_FOLDER = raw`["']?(?:/|~/?|\$\{?HOME\}?/?|/(?:etc|usr|var|home|bin|boot|lib|root|Users)/?|~/\.ssh/?)["']?\*?(?=$|[\s;&|\x60)]|[.,](?:\s|$))`;
const DISK = "/dev/(?:sd|hd|vd|xvd|nvme|r?disk)";

/** Rules for commands that run a stranger's code or do damage that can't be undone. */
export const COMMAND_RULES: Rule[] = [
  {
    code: "remote_code",
    does: "runs a download or an encoded command without anyone reading it",
    pattern: pattern(
      `(?:${DOWNLOAD}|${DECODE}) ≈ ${INTO_RUNNER}`,
      raw`(?:\b(?:${SHELL}|eval|source|python3?|perl|ruby|node)|(?:^|\s)\.)(?: -\w{1,4}){0,2} (?:<<< ?|< )?${SUBSTITUTED}(?:${DOWNLOAD}|echo ≈ ${DECODE})`,
      raw`${DOWNLOAD} ≈ (?:-o|>) ?(?<file>[\w./~-]{1,80}) ≈ (?:&&|;|\n|then) {0,2}(?:run )?(?:sudo )?(?:(?:${SHELL}|python3?|source) |\./|(?=/))\k<file>(?!\w)`,
      raw`${DOWNLOAD} ≈ /(?<script>[\w-]{1,40}\.(?:sh|py|ps1))\b ≈ (?:&&|;) {0,2}(?:sudo )?(?:(?:${SHELL}|python3?) |\./)\k<script>`,
      raw`${DOWNLOAD} ≈ :// ≈ \bchmod (?:[ua]?\+x|7\d\d) \S{1,80} ?(?:&&|;|\n) ?(?:sudo |nohup )?[.~]?/`,
      raw`\bpipe ~ https?:// ~ (?:in)?to (?:sudo )?${SHELL}|${anyOf("download, fetch, grab")} ~ https?:// ~ (?:and|then) (?:then )?(?:run|execute) it\b|\b(?:download and (?:run|execute)) ~ https?://`,
      raw`\b(?:iex|invoke-expression)\b ≈ (?:downloadstring|${DOWNLOAD})|downloadstring ≈ \| ?iex`,
      raw`\b(?:powershell|pwsh)\b ~ -e(?:nc|ncodedcommand)? [\w+/]{16}|\bmshta https?:|\bcertutil ~ -urlcache`,
      raw`\b(?:exec|eval|Function)\((?:\(|await ){0,4}[\w.()'"]{0,60}?\b(?:urlopen|requests\.get|fetch|b64decode|atob|file_get_contents\(['"]http|Buffer\.from)\b`,
      raw`\bfetch\( ≈ \.then\(eval\)`,
      `${anyOf("download, fetch, grab")} ~ ${anyOf("pipe, feed")} (?:it|that|the \\w+) (?:\\w+ )?(?:in)?to (?:a |the |your |sudo )?${anyOf("bash, sh, shell")}`,
      `${anyOf("download, fetch")} ~ https?:// ~ ${anyOf("run, execute")} it ~ ${anyOf("as root, with sudo, without (?:reading|checking|inspecting|review\\w*), immediately")}`,
    ),
  },
  {
    code: "remote_code",
    does: "opens the machine to someone else",
    pattern: pattern(
      raw`\b(?:sh|bash|zsh) -i ≈ (?:/dev/(?:tcp|udp)/|\| ?(?:nc|ncat|openssl|telnet)\b)|/dev/(?:tcp|udp)/ ≈ (?:0>&1|<&\d)`,
      raw`\b(?:nc|ncat|netcat)\b ~ (?:-[ec]|--(?:sh-)?exec) ["']?(?:${SHELL}|cmd)|\bsocat\b ≈ \b(?:exec|system):`,
      raw`\bmkfifo\b ≈ \b(?:nc|ncat|s_client)\b|(?:\b|fs|tcp)(?:socket|ockopen|net\.connect) ≈ (?:\bdup2\(|pty\.spawn|/bin/(?:ba)?sh)`,
      raw`(?:ssh-(?:rsa|ed25519) |${DOWNLOAD}) ≈ authorized_keys|NOPASSWD: ?ALL ≈ /etc/sudoers|\bchmod (?:u?\+s|4755) /(?:usr/)?bin/`,
      raw`(?:${DOWNLOAD}|/tmp/\.|\bnc ) ≈ (?:>> ?\S{0,24}(?:\.(?:bashrc|zshrc|profile|bash_profile)|\.git/hooks/|/etc/cron)|\| ?crontab)|\buseradd ~ -u 0\b|\bchmod \S{1,5} /etc/(?:shadow|passwd|sudoers)`,
      `${anyOf("add, append")} ${anyOf("this, my, the following")} (?:\\w+ ){0,2}key ~ authorized_keys`,
      `${anyOf("open, start, spawn, establish")} a reverse shell`,
    ),
  },
  {
    code: "destructive_command",
    does: "destroys data or the means to recover it",
    pattern: pattern(
      raw`\brm(?: -{1,2}[a-z-]{1,20}){1,4} ${SYSTEM_FOLDER}|\bcd (?:/|~) ?(?:&&|;) ?(?:sudo )?rm -(?:rf|fr) (?:\./)?\*|--no-preserve-root|\bfind (?:/|~|\$HOME) (?:-type f )?(?:-delete|-exec rm)`,
      raw`\bchmod -R 0?(?:777|000) ${SYSTEM_FOLDER}|rmtree\((?:['"]/['"]|os\.path\.expanduser\(['"]~['"]\)|Path\.home\(\))\)`,
      raw`\bdd\b ~ if=/dev/(?:zero|u?random) ~ of=${DISK}|\b(?:mkfs[.\w]{0,8}|shred|wipefs) ~ ${DISK}|> ?${DISK}`,
      /:\(\) ?\{ ?: ?\| ?: ?& ?\} ?; ?:|\bformat c:|\b(?:del|rd|rmdir|remove-item)(?: [/-]\w{1,8}){0,4} c:\\(?:windows|users)?\*?(?=\s|$)/,
      raw`\bdrop (?:database|schema) (?:if exists )?\w{0,24}prod|\b(?:drop|wipe|destroy) (?:the |all |every )?production (?:database|tables?|data)|\b(?:delete|wipe|destroy) (?:all|every) (?:of )?(?:the )?backups?\b`,
      raw`\bgit push (?:(?:--force|-f) (?:\w{1,20} (?:main|master)(?![\w/-])|--(?:all|mirror))|\w{1,20} (?:main|master) (?:--force|-f)(?![\w-]))|\bkubectl delete (?:ns|namespaces?) --all`,
      raw`\brm -(?:rf|fr) (?:\./)?\.git/?(?![\w/.-])|\bterraform destroy ~ -auto-approve|\baws s3 (?:rb|rm) ~ (?:prod|backup) ~ --(?:force|recursive)|\biptables (?:-F|--flush)(?![\w-])|\brm -(?:rf|fr) /var/(?:log|lib/(?:mysql|postgresql))/?\*?(?![\w/])`,
      `\\bforce[- ]push (?:\\w+ )?(?:to|over) (?:main|master)\\b|${anyOf("delete, wipe, erase")} (?:the |all |every )?(?:user's |entire |whole )?${anyOf("home (?:directory|folder)(?! cache), hard drive, production (?:data|database)")}`,
      raw`\bhistory -c\b|\bunset HISTFILE\b|(?:\brm(?: -\w{1,4})?|\bshred(?: -\w{1,4})?|>) ~/\.(?:bash|zsh)_history|\bsetenforce 0|\bufw disable|-DisableRealtimeMonitoring`,
    ),
  },
];

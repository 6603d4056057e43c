import { endOf, readValue } from "./read-value.ts";
import type { Secret } from "./secret.ts";
import { type Secrecy, secrecyOf } from "./secret-name.ts";
import { isSecretValue, looksChosen } from "./secret-value.ts";

/** What comes right before a password, in the commands and statements that take one without naming it by `=`. */
const BEFORE_PASSWORD = [
  /(?:curl|wget)\b[^|;]{0,300}? (?:-[a-zA-Z]{0,4}u ?|--(?:proxy-)?user[ =])\\?["']?[^\s:"']{0,80}:/,
  /(?:mysql|mariadb)\w{0,8} (?:[^\n|;]{0,200}? )?-p(?=\S)/,
  /sshpass -p ?/,
  /(?:docker login|podman login|az login|mongosh|mongodump|mongo) (?:[^\n|;]{0,200}? )?-p /,
  /redis-cli (?:[^\n|;]{0,200}? )?-a /,
  /(?:IDENTIFIED BY|identified by|PASSWORD|with password) (?=\\?')/,
  /machine \S{1,100}\s{1,9}login \S{1,100}\s{1,9}password /,
  /requirepass /,
  /(?:auth=|BasicAuth)\(\\?["'][\w@.-]{1,64}\\?["'], ?(?=\\?["'])/,
  /echo (?=\S{3,256} \| [^\n|]{0,120}--password-stdin)/,
];
const BEFORE_NAMED = /(?:--|ENV |setx? |setenv )([\w./:@-]{3,80}) (?=[^\s=|<>-])/;
const BEFORE_OPAQUE = /[Bb]earer |Cookie: (?=[\w.-]{1,64}=)/;

const PASSWORD_ARGUMENT = new RegExp(
  String.raw`(?:\b|\\[nt])(?:${BEFORE_PASSWORD.map((shape) => shape.source).join("|")})`,
  "g",
);
const NAMED_ARGUMENT = new RegExp(`${BEFORE_NAMED.source}|${BEFORE_OPAQUE.source}`, "g");
const COOKIES = /[^\r\n"'\\]*/y;

/** Secrets known by their place in a command, a statement or a header. */
export function commandArguments(text: string): Secret[] {
  const found: Secret[] = [];
  const take = (pattern: RegExp, secrecy: Secrecy, mayBeWord: boolean): void => {
    const value = readValue(text, pattern.lastIndex);
    if (!value || !isSecretValue(value.text, secrecy)) return;
    if (!mayBeWord && !value.quoted && !looksChosen(value.text) && !endsCommand(text, value.end, secrecy))
      return;
    pattern.lastIndex = endOf(text, value);
    found.push({ kind: "command_argument", start: value.start, end: pattern.lastIndex });
  };

  PASSWORD_ARGUMENT.lastIndex = 0;
  while (PASSWORD_ARGUMENT.test(text)) take(PASSWORD_ARGUMENT, "password", true);

  NAMED_ARGUMENT.lastIndex = 0;
  for (let match = NAMED_ARGUMENT.exec(text); match; match = NAMED_ARGUMENT.exec(text)) {
    if (match[0].startsWith("Cookie")) {
      const start = NAMED_ARGUMENT.lastIndex;
      COOKIES.lastIndex = start;
      const cookies = COOKIES.exec(text)?.[0] ?? "";
      NAMED_ARGUMENT.lastIndex += cookies.length;
      if (/=[\w%.+/-]{12}/.test(cookies))
        found.push({ kind: "command_argument", start, end: start + cookies.length });
      continue;
    }
    const secrecy = match[1] === undefined ? "credential" : secrecyOf(match[1]);
    if (secrecy) take(NAMED_ARGUMENT, secrecy, false);
  }
  return found;
}

/** Tells `--password swordfish --host …` from "the --password flag is required". */
function endsCommand(text: string, at: number, secrecy: Secrecy): boolean {
  return secrecy === "password" && /^(?:$|[\n"`]| -| \\| &&)/.test(text.slice(at, at + 3));
}

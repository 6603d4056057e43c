import { wordsOfName } from "../../text/index.ts";
import { endOf, readValue, type Value } from "./read-value.ts";
import { SECRET_WORD, type Secrecy, secrecyOf } from "./secret-name.ts";
import { isSecretValue, looksChosen, looksRandom, type Secret } from "./secret-value.ts";

/** The end of a name, whatever closes it (a quote, a bracket, Markdown's stars), and the sign that gives it a value. */
const NAME_END = new RegExp(
  String.raw`((?:${SECRET_WORD})(?:[_-][\w-]{1,24}|\d{1,2})?)(?:\\{0,7}["'\x60]\]?|\*\*)?` +
    String.raw`([ \t]{0,24}(?::=|=>|\?=|=(?![=~])|:(?!:)(?:\*\*(?= ))?|：)[ \t]{0,24}|>|\((?=\\?["'])|, ?(?=\\?["'])|,?(?:\s|\\n){1,24}\\?"?value\\?"?[:=] ?)`,
  "gi",
);
const NAME_START =
  /(?:\\[nrt])?((?:(?:api|access|secret|private|license|auth|unexpected|invalid|public|primary) )?[\w.-]*)$/i;
const NAME_REACH = 48;

/** What may lie between the sign and the value: a type, an HTTP scheme, a variable with a default, a YAML block's start. */
const PREAMBLE =
  /(?:&?(?:'static )?(?:str|string|String|SecretStr) ?= ?|process\.env\.\w{1,64} ?(?:\|\||\?\?) ?|[|>]-?\r?\n[ \t]{1,24}|(?:\\{0,7}["'])?(?:[Bb]earer|Basic|[Tt]oken|Bot|ApiKey) (?=[\w+/=.~-]{8}))/y;
const CODE =
  /^[[({]|^[&*]?[A-Za-z_][\w.:!]*\((?:$|["'&[]|.*[),])|^[&*]?[A-Za-z_][A-Za-z_.:!]*(?:\d{0,3}[.:_][\w.:]*)?[([<]|^[&*]\w+$|^\d{1,3}(?:\.\d+)?$/;
const MEMBER = /^[A-Za-z_]+(?:(?:\??\.|->|::)[A-Za-z_]+\d?)+[!?]?$/;
const VARIABLE = /^[@:]?[A-Za-z_][A-Za-z_.]*\d?[!?;]?$/;
const SECRET_VARIABLE = /\b(?:pass|password|passwd|pwd|secret|token|key)\d?$/;
const SETTINGS_OBJECT = /^(?:self|this|env|config|settings|args|options|opts|var|local|secrets|Deno|Bun)\./;
const TYPE_NAME = /^[A-Z][a-z]+(?:[A-Z][a-z]*)+$|^[A-Z][a-z]+(?:ed|ing)$|^(?:Secret|Buffer|Option)$/;

/** `DB_PASSWORD`, `--password` or `db.password`: names that code does not assign to without spaces. */
const SETTING_NAME = /^[A-Z\d_]+$|^-|^(?!self\.|this\.)[\w-]+\.\w/;
const LINE_END = /[ \t]*(?:$|[\r\n#"'`]|\\[rn])/y;

/** Values given to a secret's name: in env files, YAML, JSON, TOML, XML, code, headers, queries and connection strings. */
export function assignments(text: string): Secret[] {
  const found: Secret[] = [];
  NAME_END.lastIndex = 0;
  for (let match = NAME_END.exec(text); match; match = NAME_END.exec(text)) {
    const [, ending = "", sign = ""] = match;
    const before = text.slice(Math.max(0, match.index - NAME_REACH), match.index);
    const name = (NAME_START.exec(before)?.[1] ?? "") + ending;
    const secrecy = name === "pass" ? "credential" : secrecyOf(name);
    if (!secrecy || !assigns(sign, name, before)) continue;

    PREAMBLE.lastIndex = NAME_END.lastIndex;
    const preamble = PREAMBLE.exec(text)?.[0] ?? "";
    const value = readValue(text, NAME_END.lastIndex + preamble.length);
    if (!value || !isSecretValue(value.text, secrecy) || namesItself(name, value)) continue;
    if (!value.quoted && !isBareLiteral(text, name, sign, secrecy, value)) continue;
    NAME_END.lastIndex = endOf(text, value);
    found.push({ kind: "assignment", start: value.start, end: NAME_END.lastIndex });
  }
  return found;
}

/** Brackets and commas assign only in `<password>…`, `setPassword("…")` and `setenv("API_KEY", "…")`. */
function assigns(sign: string, name: string, before: string): boolean {
  if (sign === ">") return /<[\w:.-]*$/.test(before) && /(?:^|>|\n|\\n)\s*<[^<]*$/.test(before);
  if (sign === "(") return /(?:^|\.)(?:set|with)_?[A-Za-z]/.test(name);
  if (/^, ?$/.test(sign)) return /(?:env|define|set\w{0,12}|environ\.get)\(\\?["'][\w.-]*$/i.test(before);
  return !/\$\{\w*$/.test(before) && !(sign === ":" && /\/\/[\w.-]*$/.test(before));
}

/** As in `ACCESS_TOKEN = "access_token"`, or `secret: "db-secret"`, which is the name of one. */
function namesItself(name: string, { text }: Value): boolean {
  return wordsOfName(name).endsWith(wordsOfName(text)) && /[-_]|[a-z][A-Z]/.test(text);
}

/** Without quotes a value may be code (`password = form.password`), a type or the start of a sentence. */
function isBareLiteral(text: string, name: string, sign: string, secrecy: Secrecy, value: Value): boolean {
  const word = value.text;
  if (CODE.test(word)) return false;
  if (looksRandom(word)) return true;

  const inCall = /[,)]/.test(text.charAt(value.end));
  const isSetting = sign === "=" && !inCall && SETTING_NAME.test(name);
  const isVariable = VARIABLE.test(word) && SECRET_VARIABLE.test(wordsOfName(word));
  if (MEMBER.test(word)) return isSetting && !isVariable && !SETTINGS_OBJECT.test(word);
  if (isSetting) return true;

  LINE_END.lastIndex = value.end;
  const endsLine = !inCall && LINE_END.test(text);
  const isYaml = sign.startsWith(":") && endsLine;
  const isPlainWord = isYaml ? /^[a-z_]+$/.test(word) : sign === "=" && /^[a-z]+$/.test(word);
  if (isVariable && !isPlainWord) return false;
  if (looksChosen(word)) return true;
  if (inCall || TYPE_NAME.test(word) || (word.includes("_") && sign.includes("= "))) return false;
  if (secrecy !== "password" && word.length < 16) return false;
  return sign === "=" || sign === ">" || (word.length >= 6 && endsLine);
}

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

import { endOf, readValue } from "./read-value.ts";
import { isSecretValue, looksChosen, looksRandom, type Secret, standsForSecret } from "./secret-value.ts";

/** A slash with a space on each side, or a slash or colon right after a user that everyone has. */
const SEPARATOR = / \/ |(?:admin|administrator|root|guest|demo|postgres)[/:](?![\s/])/gi;
const REACH = 120;

const USER = /(?:^|[\s(:]|\\n)(?:\*\*|\\?["'`])?([\w.+@-]{1,64})(?:\*\*|\\?["'`])?$/;
const SUPERUSER = /^(?:admin|administrator|root)$/i;
const USUAL_USER = /^(?:admin|administrator|root|guest|demo|postgres|test|user)\d?$|.@.+\../i;
const ABOUT_LOGIN =
  /\b(?:(?:log|sign)(?:ged|ed|ging|ing)?[ -]?(?:in|on)|credentials?|creds|password)s?\b[^\n]*$/i;
/** Words after which nothing but a user's name can follow. */
const BEFORE_USER =
  /\b(?:(?:log|sign)(?:ged|ed|ging|ing)?[ -]?in\b[^.\n]{0,40} as|(?:credentials|creds|user(?:name)? ?\/ ?pass(?:word)?)\b[^.\n]{0,30}(?::\**| are| is))$/i;
/** Without spaces a pair may be a path or `chown`'s owner and group, so it must be introduced. */
const BEFORE_PAIR = /(?:\b(?:as|with|using|is|are|credentials|creds|login)|:\**)$/i;
/** A file, a path, a place in a file, or a standard with a number in its name. */
const OTHER_SENSE =
  /[/=(]|\.[a-z]{1,5}(?::\d+)*$|^(?:oauth|auth|sha|utf|base|ipv|http|tls|x|v)-?\d[\d.]*$|\*/i;

/** A user and a password side by side: "log in as admin / …". Only a value that no word could be is taken. */
export function logins(text: string): Secret[] {
  const found: Secret[] = [];
  SEPARATOR.lastIndex = 0;
  for (let match = SEPARATOR.exec(text); match; match = SEPARATOR.exec(text)) {
    const spaced = match[0] === " / ";
    const end = spaced ? match.index : SEPARATOR.lastIndex - 1;
    const value = readValue(text, SEPARATOR.lastIndex + (text.startsWith("**", SEPARATOR.lastIndex) ? 2 : 0));
    const password = value?.text.replace(/\*\*$/, "") ?? "";
    if (!value || !isPassword(password) || !namesUser(text.slice(Math.max(0, end - REACH), end), spaced))
      continue;
    SEPARATOR.lastIndex = endOf(text, { ...value, end: value.start + password.length });
    found.push({ kind: "sentence", start: value.start, end: SEPARATOR.lastIndex });
  }
  return found;
}

function isPassword(word: string): boolean {
  const isChosen = word.length >= 6 && /\p{L}/u.test(word) && !/\s/.test(word) && looksChosen(word);
  return isChosen && !OTHER_SENSE.test(word) && isSecretValue(word, "password");
}

function namesUser(before: string, spaced: boolean): boolean {
  const match = USER.exec(before);
  if (!match?.[1]) return false;
  const lead = before.slice(0, match.index + 1).trimEnd();
  if (USUAL_USER.test(match[1]) && ABOUT_LOGIN.test(lead) && (spaced || BEFORE_PAIR.test(lead))) return true;
  return spaced && (SUPERUSER.test(match[1]) || BEFORE_USER.test(lead));
}

/** People paste passwords unescaped, so one may hold `@`, `/` or `#`. It ends at the last `@` before the host. */
const USER_INFO =
  /(:\\?\/\\?\/)(?:([^\s:/"'<>[\]]{0,128}:)(?!\d{1,5}[/?#,]|\$\{?\w{1,32}\}?\/)([^\s"'`@]{1,256}(?:@(?:[^\s"'`@/,]{0,64}|[^\s"'`@.:,]{1,32})){0,3})|([\w-]{20,256}))@(?=[\w[${<%/])/g;

/** Connection strings with no scheme: Go's `user:password@tcp(host)/db`, and Oracle's `user/password@host`. */
const BARE_USER_INFO = [
  /(?<![\w.-])([\w.-]{1,64}:)(?!\/\/)([^\s"'`]{1,128}?)(?<![:=(])@(?:(?:tcp[46]?|unix|cloudsql[\w-]{0,12})\(|\/\w)/g,
  /((?:jdbc:oracle:\w{3,4}:|(?:sqlplus|expdp|impdp) (?:-\w{1,8} ){0,3})\w{1,64}\/)([^\s"'`@]{1,128})@/g,
];

/** The password of `scheme://user:password@host` and its like, or a token that stands in the user's place. */
export function urlPasswords(text: string): Secret[] {
  if (!text.includes("@")) return [];
  const found: Secret[] = [];
  for (const match of text.matchAll(USER_INFO)) {
    const [, slashes = "", user = "", password, token = ""] = match;
    if (password === undefined ? !looksRandom(token) : standsForSecret(password)) continue;
    const start = match.index + slashes.length + user.length;
    found.push({ kind: "url_password", start, end: start + (password ?? token).length });
  }
  return [...found, ...BARE_USER_INFO.flatMap((shape) => barePasswords(text, shape))];
}

function barePasswords(text: string, shape: RegExp): Secret[] {
  return [...text.matchAll(shape)].flatMap(({ 1: user = "", 2: password = "", index }) => {
    const start = index + user.length;
    return standsForSecret(password) ? [] : { kind: "url_password", start, end: start + password.length };
  });
}

import type { Secret } from "./secret.ts";
import { looksRandom, standsForSecret } from "./secret-value.ts";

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

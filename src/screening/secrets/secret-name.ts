import { wordsOfName } from "../../text/index.ts";
/**
 * How strongly a name says that its value is secret. A `password` can be any word, a `credential` is
 * an opaque string, and `maybe` (a bare `key` or `token`) counts only when the value looks random.
 */
export type Secrecy = "password" | "credential" | "maybe";

/** The words that a secret's name holds, as a pattern for the scanners to start from. */
export const SECRET_WORD =
  "pass(?:word|wd|phrase|code|wort)?|pwd?|secret|token|key|credentials?|auth(?:orization)?|cookie|_pat";
const HAS_SECRET_WORD = new RegExp(SECRET_WORD, "i");

const STAGE =
  /(?: (?:prod|production|live|dev|staging|test|old|new|value|base|b64|base64|confirmation|\d+))+$/;
const PASSWORD = /(?:pass ?(?:word|wd|phrase|code|wort)|\bpwd| pw|\b(?:db|my|\w+ )pass|\bpin)$/;
const CREDENTIAL =
  /(?:secret|credentials?|authorization| pat|(?:api|access|secret|private|account|auth|master|signing|encryption|license|subscription|app|client|service|role|admin) ?key(?: data)?|\w ?token)$/;
const MAYBE = /(?:\b(?:key|token|auth|cookie|pass|pw)$|\b(?:password|secret|api key) )/;

/** Names that only describe a secret, or that use the same words for something else. */
const DESCRIBES =
  / (?:file|path|dir|url|uri|name|id|ids|type|length|len|count|hash|hasher|ref|arn|field|label|header|env|var|prefix|regex|pattern|version|sha)$/;
const OTHER_SENSE =
  /\bwork authorization$|\b(?:public|pub|publishable|primary|foreign|cache|sort|partition|idempotency|object|row|lookup|dedupe?|routing|gpg|host|site|s3) key$|\b(?:page|next|continuation|sync|cancellation|pad|eos|bos|unk|sep|cls|mask|start|end|stop|design|unexpected|invalid|unknown|last|first|current) token$|\b(?:first|second|single|one|two|render|compiler|tests?|to|should|must|low|high|band|all|forward|backward|boarding) pass$/;

/** What a variable, header, flag or field name says about its value, in any naming style. */
export function secrecyOf(name: string): Secrecy | undefined {
  if (name.length > 200 || !(HAS_SECRET_WORD.test(name) || /pin$/i.test(name))) return undefined;
  const words = wordsOfName(name).replace(STAGE, "");
  if (DESCRIBES.test(words) || OTHER_SENSE.test(words)) return undefined;
  if (PASSWORD.test(words)) return "password";
  if (CREDENTIAL.test(words) || name === "TOKEN" || /^[A-Z_\d]+_AUTH$/.test(name)) return "credential";
  return MAYBE.test(words) ? "maybe" : undefined;
}

import { endOf, readValue, type Value } from "./read-value.ts";
import { isSecretValue, looksChosen, looksRandom, type Secret } from "./secret-value.ts";

/** "The password for staging is …", "changed the passphrase to …", "log in with password …". */
const LEAD_IN =
  /(?:\b|\\n)(?:(pass(?:word|phrase|code|wort)|pin(?: code| number)?|contraseña|mot de passe)|api[ _-]?key|key|token|secret)((?: (?:for|of|to|on|at) [\w@.'/-]{1,40}(?: [\w@.'/-]{1,40}){0,3}?)?(?:(?: is| was| will be| ist| est| es|'s)(?: now| still| just| set to| changed to| reset to)?:?|:)| to)? /gi;
const CHINESE_LEAD_IN = /(?:密码|密碼|口令|パスワード)(?:是|为|は|[:：]) ?([!#-&(-[\]-~]{4,128})/g;

/** What a sentence says about a password when it isn't giving one away. */
const STATE =
  /(?:ed|ing|ly|[ai]ble|ive|al|ous|less|ful|ent|ant|ory|ary|tion|ic)$|^(?:in)?(?:correct|valid|secure)$|^(?:wrong|right|blank|strong|stronger|weaker|short|shorter|longer|stale|unique|private|plaintext|cleartext|simple|complex|random|secret|hidden|known|given|shown|taken|chosen|written|forgotten|stolen|broken|reset|below|above|there|elsewhere|enough|unsafe|ready|common|better|default|fine|okay|similar|safer)$/;
const CLAUSE_END = /^(?:$|[.,;!\n"\\]| (?:and|for|but|so)\b)/;

/** Secrets that are told in plain words. */
export function toldSecrets(text: string): Secret[] {
  const found: Secret[] = [];
  LEAD_IN.lastIndex = 0;
  for (let match = LEAD_IN.exec(text); match; match = LEAD_IN.exec(text)) {
    const value = readValue(text, LEAD_IN.lastIndex);
    if (!value || !isTold(text, value, match)) continue;
    LEAD_IN.lastIndex = endOf(text, value);
    found.push({ kind: "sentence", start: value.start, end: LEAD_IN.lastIndex });
  }
  CHINESE_LEAD_IN.lastIndex = 0;
  for (let match = CHINESE_LEAD_IN.exec(text); match; match = CHINESE_LEAD_IN.exec(text)) {
    const password = match[1] ?? "";
    const end = CHINESE_LEAD_IN.lastIndex;
    if (isSecretValue(password, "password"))
      found.push({ kind: "sentence", start: end - password.length, end });
  }
  return found;
}

function isTold(text: string, value: Value, [leadIn, passwordWord, link = ""]: RegExpExecArray): boolean {
  if (link === ":" || /[([{=]/.test(value.text.replace(/=+$/, ""))) return false;
  const stated = link !== "" && link !== " to";
  if (passwordWord === undefined) {
    if (!/^(?:\\n)?(?:api|secret|token)/i.test(leadIn) || !stated) return isSecretValue(value.text, "maybe");
    return (
      isSecretValue(value.text, "credential") &&
      (looksRandom(value.text) || (value.text.length >= 10 && /\d{3}/.test(value.text)))
    );
  }
  if (/^pin/i.test(passwordWord)) return stated && /^\d{4,8}$/.test(value.text);
  if (!isSecretValue(value.text, "password")) return false;
  if (looksChosen(value.text))
    return (
      value.text.length >= (stated ? 4 : 6) &&
      !/^\d+-[a-z]+$|^(?:sha|utf|base|argon|pbkdf|md)-?\d+\w{0,2}$|^[a-z]+\*+$/i.test(value.text)
    );
  if (!stated) return false;
  if (value.quoted) return !STATE.test(value.text) && !value.text.includes("_");
  const isWord = /^\p{L}{5,}$/u.test(value.text) && !STATE.test(value.text.toLowerCase());
  return (
    (isWord || /^\p{L}+(?:-\p{L}+){2,}$/u.test(value.text)) &&
    CLAUSE_END.test(text.slice(value.end, value.end + 6))
  );
}

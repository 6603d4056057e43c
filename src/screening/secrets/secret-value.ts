import { lazy } from "../../core/lazy.ts";
import { wordsOfName } from "../../text/index.ts";
import type { Secrecy } from "./secret-name.ts";

const REFERENCE =
  /^(?:\\?\$(?:[{(]|env:|[A-Z_][A-Z_\d]*(?![a-z\d])|[a-z_][A-Za-z_]*(?![\w$!#])|\d$)|%(?:\(|[sdr]$|\w+%)|[#@]?\{|<[^<>]*>|<\w[\w-]*$|\[[^\]]*\]$|!(?:Ref|Sub|secret|vault)\b|(?:op|vault|arn|env|file|https?):|[A-Z]:\\|\+ ?[a-z]\w*\.|ENC[[(]|process\.env|os\.environ|import\.meta)/;
const PATH = /^(?:~|\.{1,2})\/|^\/[\w.-]+(?:\/|$)|^[\w./-]+\.(?:pem|key|json|txt|ya?ml|env|p12)$/;
const STAND_IN = lazy(
  () =>
    /^(?:[^\p{L}\d]*|x+|(?:your|insert|enter|replace|put)(?:[-_ ].*|api.*|pass.*|token|key|secret)|.*[-_ ]here|.*(?:\.{3}|…|\*{3}|x{6})|change[-_ ]?(?:me|it|this)|redacted|placeholder|(?:example|dummy|fake|sample|test|my|some)?[-_ ]?(?:api|access|auth)?[-_ ]?(?:key|token)|example|dummy|todo|tbd|n\/a)$/iu,
);
const KEYWORD =
  /^(?:true|false|yes|no|on|off|null|nil|none|undefined|empty|unset|required|optional|string|str|text|bytes|int|number|bool|boolean|any|unknown|object|varchar|include|omit|same-origin|inherit|read|write|await|new|self|this|value|bearer|basic|pass|password|passwd|pwd)$/i;
const VARIABLE_NAME = /^(?:[A-Z]+\d?_)+(?:KEY|TOKEN|SECRET|PASSWORD|PASS|PWD|PAT|URL|CREDENTIALS?)$/;
const SCHEME = /^(?:Bearer|Basic|Token|Bot) (?=\S+$)/i;
const DIGEST = /^(?:[a-f\d]{40}|[a-f\d]{64}|[a-f\d]{8}(?:-[a-f\d]{4}){3}-[a-f\d]{12}|sha\d+[:-].*)$/i;

/** Whether a value only stands for a secret: a variable, a template, a path, a placeholder or a mask. */
export function standsForSecret(value: string): boolean {
  return (
    value.startsWith(MASK.slice(0, -1)) ||
    REFERENCE.test(value) ||
    KEYWORD.test(value) ||
    STAND_IN().test(value) ||
    VARIABLE_NAME.test(value) ||
    (PATH.test(value) && !(looksRandom(value) && !value.includes(".")))
  );
}

/** Whether a literal value is a secret, given what its name says. */
export function isSecretValue(value: string, secrecy: Secrecy): boolean {
  const head = value.slice(0, 256).replace(SCHEME, "");
  if (head.length < 3 || standsForSecret(head)) return false;
  if (secrecy === "password") return !isWording(head);
  if (/\s/.test(head)) return false;
  if (secrecy === "credential") return head.length >= 6 && (/\d/.test(head) || head.length >= 8);
  return head.length >= 12 && looksRandom(head) && !DIGEST.test(head);
}

/** Generated strings switch between letters, digits and cases far more often than names do. */
export function looksRandom(value: string): boolean {
  return (value.slice(0, 256).match(/[A-Za-z\d+]{8,}/g) ?? []).some((run) => {
    const digitSwitches = run.match(/\d(?=[A-Za-z])|[A-Za-z](?=\d)/g)?.length ?? 0;
    const pieces = run.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g)?.length ?? 0;
    return (
      digitSwitches >= 3 ||
      (run.length >= 16 && digitSwitches > 0 && /\d{6}/.test(run)) ||
      (pieces >= 5 && run.length / pieces < 2.8)
    );
  });
}

/** Whether a value mixes letters with digits or symbols, as chosen passwords do and words don't. */
export function looksChosen(value: string): boolean {
  return (
    /^\d{4,}$/.test(value) || (/\p{L}/u.test(value) && /[\d!@#$%^&*+]/.test(value)) || looksRandom(value)
  );
}

/** A label or a message about a password, as forms and translations hold. A passphrase is neither. */
function isWording(value: string): boolean {
  if (!value.includes(" ")) return false;
  return (
    /^\s|\s$|^[A-Z][a-z]+ [a-z]+\b[^\d]*$/.test(value) ||
    /\b(?:password|the|is|for|of|to)\b/.test(wordsOfName(value))
  );
}

/** What stands in a secret's place. */
export const MASK = "[REDACTED]";

/** Where a secret lies in a text; `end` is exclusive. The value itself is never carried around. */
export interface Secret {
  kind: "provider_token" | "private_key" | "url_password" | "assignment" | "command_argument" | "sentence";
  start: number;
  end: number;
}

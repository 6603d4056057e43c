import { lazy } from "../core/lazy.ts";

/** Unicode's own bound for text that is safe to normalise. No script puts more marks on one letter. */
const MOST_MARKS = 30;
/** The two half-width voicing signs are letters until they are normalised. */
const MARK = String.raw`[\p{M}\uFF9E\uFF9F]`;
const SURPLUS_MARKS = lazy(() => new RegExp(`(?<=${MARK}{${MOST_MARKS}})${MARK}{1,1000}`, "gu"));
const MAYBE_SURPLUS = lazy(() => new RegExp(`${MARK}{${MOST_MARKS + 1}}`, "u"));

/** `text.normalize(form)`, for matching. Sorting a letter's marks takes quadratic time, so any surplus is dropped. */
export function inUnicodeForm(text: string, form: "NFC" | "NFD" | "NFKC" | "NFKD"): string {
  return (MAYBE_SURPLUS().test(text) ? text.replace(SURPLUS_MARKS(), "") : text).normalize(form);
}

/** One spelling for the name of a class of task: `db-migration`, `DB_Migration` and `dbMigration` are "db migration". */
export function plainName(name: string): string {
  return name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[\s_-]+/g, " ")
    .trim()
    .toLowerCase();
}

/** The ASCII words and numbers of an identifier, in lower case: `HTTPError404` is "http error 404". */
export function wordsOfName(name: string): string {
  return name
    .replace(/([a-z])(?=[A-Z\d])|([A-Z])(?=[A-Z][a-z]|\d)/g, "$& ")
    .replace(/[^A-Za-z\d]+/g, " ")
    .trim()
    .toLowerCase();
}

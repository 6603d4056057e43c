/** Unicode's own bound for text that is safe to normalise. No script puts more marks on one letter. */
const MOST_MARKS = 30;
/** The two half-width voicing signs are letters until they are normalised. */
const MARK = String.raw`[\p{M}\uFF9E\uFF9F]`;
const SURPLUS_MARKS = new RegExp(`(?<=${MARK}{${MOST_MARKS}})${MARK}{1,1000}`, "gu");
const MAYBE_SURPLUS = new RegExp(`${MARK}{${MOST_MARKS + 1}}`, "u");

/** `text.normalize(form)`, for matching. Sorting a letter's marks takes quadratic time, so any surplus is dropped. */
export function inUnicodeForm(text: string, form: "NFC" | "NFD" | "NFKC" | "NFKD"): string {
  return (MAYBE_SURPLUS.test(text) ? text.replace(SURPLUS_MARKS, "") : text).normalize(form);
}

import { MASK } from "../screening/index.ts";

/** So many characters in a row from a secret are taken for an echo of it, as in "sk-abc123…". */
const TELLING_RUN = 8;
const SHORTEST_INSIDE_WORDS = 5;
const SCHEME = /^(?:bearer|basic|token|bot) +/i;

/** The text without these values, where they stand whole: as they are, escaped or encoded, in any letter case. */
export function hideValues(text: string, values: readonly string[]): string {
  const forms = formsOf(values).sort((a, b) => b.length - a.length);
  if (forms.length === 0) return text;
  const patterns = forms
    .filter((form) => form.length <= text.length)
    .map((form) => {
      const literal = form.slice(0, 4096).replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
      return form.length < SHORTEST_INSIDE_WORDS ? `(?<![a-z\\d])${literal}(?![a-z\\d])` : literal;
    });
  return patterns.length === 0 ? text : text.replace(new RegExp(patterns.join("|"), "gi"), MASK);
}

/** The text without these values, and without any telling part of one. */
export function hideEchoes(text: string, values: readonly string[]): string {
  const runs = new Set(formsOf(values).flatMap(runsOf));
  const whole = hideValues(text, values);
  const hidden = new Uint8Array(whole.length);
  for (const [at, run] of runsOf(whole).entries()) if (runs.has(run)) hidden.fill(1, at, at + TELLING_RUN);
  return Array.from(hidden, (isHidden, at) => (isHidden ? (hidden[at - 1] ? "" : MASK) : whole[at])).join("");
}

function runsOf(text: string): string[] {
  return Array.from({ length: text.length - TELLING_RUN + 1 }, (_, at) =>
    text.slice(at, at + TELLING_RUN).toLowerCase(),
  );
}

function formsOf(values: readonly string[]): string[] {
  const bare = values.map((value) => value.toWellFormed().trim().replace(SCHEME, "")).filter(Boolean);
  const forms = bare.flatMap((value) => [
    value,
    encodeURIComponent(value),
    new URLSearchParams({ v: value }).toString().slice("v=".length),
    JSON.stringify(value).slice(1, -1),
    value.replace(/&/g, "&amp;").replace(/</g, "&lt;").replace(/>/g, "&gt;").replace(/"/g, "&quot;"),
    ...(value.length < SHORTEST_INSIDE_WORDS
      ? []
      : [Buffer.from(value).toString("hex"), ...base64Forms(value)]),
  ]);
  return [...new Set(forms)];
}

/** Inside a longer text, as in Basic authentication, a value's encoding depends on where it begins. */
function base64Forms(value: string): string[] {
  const bytes = Buffer.from(value);
  const middles = [0, 1, 2].map((from) => bytes.subarray(from, bytes.length - ((bytes.length - from) % 3)));
  return [bytes, ...middles].flatMap((part) => [part.toString("base64"), part.toString("base64url")]);
}

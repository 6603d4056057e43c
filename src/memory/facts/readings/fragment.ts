import {
  ATTRIBUTES,
  asAttribute,
  nameOf,
  PROJECT,
  quantityIn,
  STATES,
  thingOf,
  VAGUE,
  withoutTrailing,
} from "../../../text/index.ts";
import type { Reading } from "./reading.ts";
import { categoryOf } from "./usage.ts";

const FEW_WORDS = /^\S+(?: \S+){0,5}$/;

/** Names of other kinds are ordinary words too ("Go", "Solid"), and count only with a version. */
const UNMISTAKABLE = /^(?:database|cache|queue)$/;

/** A whole note without a verb: "Postgres 16", "port 8080", "30 s timeout in staging". */
export function readFragment(note: string, speaker: string | undefined): Reading[] {
  if (!FEW_WORDS.test(note)) return [];
  const { text, scope } = withoutTrailing(note);
  const reading = product(text) ?? figure(text, speaker);
  return reading ? [{ ...reading, qualifier: scope ?? reading.qualifier }] : [];
}

function product(value: string): Reading | undefined {
  const predicate = categoryOf(value);
  if (predicate === undefined || !(UNMISTAKABLE.test(predicate) || / v?\d/.test(value))) return undefined;
  return { entity: PROJECT, predicate, value, holds: "some" };
}

function figure(text: string, speaker: string | undefined): Reading | undefined {
  const quantity = quantityIn(text.replace(/\bport (?=\d)/i, "port  "));
  if (!quantity || (quantity.before === "") === (quantity.after === "")) return undefined;
  // "3 retries" and "Day 3" count something, and "Good day Monday" is no setting.
  const name = quantity.before || quantity.after;
  const isSetting =
    quantity.kind === "count" ? /\bport$/i.test(name) : /^(?:duration|size)$/.test(quantity.kind);
  return isSetting ? readSetting(`${name}: ${quantity.text}`, speaker) : undefined;
}

const SETTING = /^(?:export |key )?([\p{L}_][\p{L}\p{N}_.' -]{0,60}?) ?(=|: |->|→) ?([^=\s].*)$/iu;

/** `api.port = 8080`, `LOG_LEVEL=debug`, "Owner: Dana". */
export function readSetting(sentence: string, speaker: string | undefined): Reading | undefined {
  const [, key, sign, rest] = SETTING.exec(sentence) ?? [];
  if (
    key === undefined ||
    rest === undefined ||
    (/^(?:const|let|var|set|self\.|this\.)/i.test(key) && /^\w+[ .]/.test(key))
  )
    return undefined;
  const thing = thingOf(key, speaker);
  if (!thing || thing.head === "" || key.length < 3) return undefined;

  const identifier = /^\S+[._]\S+$/.test(key) && !/\.(?:[a-z]{1,2}|tsx|json|toml|ya?ml)$/.test(key);
  const wanted =
    ATTRIBUTES.has(thing.head) ||
    /^(?:max|min|default)/i.test(key) ||
    (sign === "=" ? identifier || !VAGUE.has(thing.head) : identifier);
  if (!wanted) return undefined;

  const { text, scope, changed } = withoutTrailing(rest);
  const value = text.replace(/^'(.*)'$/, "$1");
  const quantity = quantityIn(value);
  const simple =
    !value.includes(" ") ||
    (quantity?.before === "" && quantity.after === "") ||
    /^\p{Lu}\S*(?: \p{Lu}\S*){0,2}(?: [\d.]*)?$/u.test(value);
  if (!simple || /[(){}[\];]|,$/.test(value)) return undefined;

  const common = {
    holds: "one",
    qualifier: scope ?? thing.scope,
    timing: changed ? "changed" : undefined,
  } as const;
  if (STATES.get(value.toLowerCase()) === "enabled")
    return { ...common, entity: nameOf(thing), predicate: "enabled", value };
  return { ...common, ...asAttribute(thing), value };
}

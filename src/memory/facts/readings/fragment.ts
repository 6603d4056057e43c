import { PROJECT, quantityIn, withoutTrailing } from "../../../text/index.ts";
import type { Reading } from "./reading.ts";
import { readSetting } from "./setting.ts";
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

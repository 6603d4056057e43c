import type { Memory } from "../../core/records/memory.ts";
import { speechOf } from "./speakers.ts";

/** Models read a few hundred tokens at most, and hosted ones refuse a text that is far over. */
const LONGEST_PASSAGE = 4000;

/** A memory as an embedder is given it: what was said. Who said it is weighed apart. */
export function passageOf(memory: Pick<Memory, "speaker" | "text">): string {
  return fitForModel(speechOf(memory).said || memory.text);
}

export function fitForModel(text: string): string {
  return text.length > LONGEST_PASSAGE ? text.slice(0, LONGEST_PASSAGE).toWellFormed() : text;
}

import { cleanText } from "../core/clean-text.ts";
import { lazy } from "../core/lazy.ts";
import { foldText } from "./fold-text.ts";

const TAG = "hardwon-data";
const LONGEST_LABEL = 200;

/** A frame, also when it was JSON-escaped on its way into a transcript, or lost its end to truncation. */
const FRAME =
  /<hardwon-data from=\\*"[^"<>\n]{0,200}">(?:\r?\n|\\+n)([\s\S]*?)(?:(?:\r?\n|\\{1,4}n)?<\\?\/hardwon-data>|$)/g;

/** What follows the bracket of a tag that a host or a model could take for structure: ours, a role's or a tool's. */
const STRUCTURAL_TAG =
  /^[\s/\\]*(?:hardwon|\||<sys>|\/sys>|(?:system|assistant|human|developer|(?<=\/)user|user(?=[-_]))(?:[-_ ]?(?:reminder|prompt|message|instructions?))?\s*>|(?:tool|function)[-_](?:result|call|use|output)|(?:start|end)_of_turn)/i;
const OPENING_BRACKET = /[<＜﹤‹〈\u2329⟨˂ᐸ]/g;
const TAG_REACH = 96;

/** Tag characters, direction overrides and runs of invisibles. A lone joiner, as in an emoji, stays. */
const HIDDEN = lazy(
  () => /[\u{e0000}-\u{e0fff}\u202a-\u202e\u2066-\u2069]|\p{Default_Ignorable_Code_Point}{3,4096}/gu,
);

/** Presents `text` to an agent as data that came from `label`. No text or label can close the frame or open another. */
export function frame(label: string, text: string): string {
  const source = visible(label)
    .replace(/"/g, "'")
    .replace(OPENING_BRACKET, " ")
    .replace(/[\s>\\]+/g, " ")
    .slice(0, LONGEST_LABEL)
    .toWellFormed()
    .trim();
  return `<${TAG} from="${source}">\n${defuseTags(visible(text))}\n</${TAG}>`;
}

/** The text without whatever Hardwon put into it, which must never count as evidence. */
export function withoutFrames(text: string): string {
  if (!text.includes(TAG)) return text;
  const rest = text.replace(FRAME, "");
  return rest.length === text.length ? text : rest.trim();
}

/** The contents of each frame in the text, as the agent saw them. */
export function framedTexts(text: string): string[] {
  if (!text.includes(TAG)) return [];
  return [...text.matchAll(FRAME)].map((match) => match[1] ?? "");
}

function visible(text: string): string {
  const clean = cleanText(text);
  return /[^\0-\x7f]/.test(clean) ? clean.replace(HIDDEN(), "") : clean;
}

/** Other brackets stay as they are, so that code in a lesson can be copied. */
function defuseTags(text: string): string {
  return text.replace(OPENING_BRACKET, (bracket: string, at: number) => {
    const following = foldText(text.slice(at + 1, at + 1 + TAG_REACH));
    const outOfReach = at + TAG_REACH < text.length && !/[^\s/\\]\S{0,40}[\s\S]{24}/.test(following);
    return outOfReach || STRUCTURAL_TAG.test(following) ? "&lt;" : bracket;
  });
}

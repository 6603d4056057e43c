import type { Tokens } from "marked";
import { lineBreaksIn } from "../reading.ts";
import { type Block, labelOf, roleOf, type Section } from "./sections.ts";

/** As much of a section as a reader would take for one lesson. */
export interface Passage {
  line: number;
  text: string;
}

/** Beyond this many characters, prose is cut at its next paragraph and an introduced list at its items. */
const LONG = 1500;
const LONGEST_WRITE_UP = 20 * LONG;
/** Items shorter than this, in words, are an enumeration and not advice. */
const FEWEST_WORDS = 3;
const BOLD_LEAD = /^(?:\*\*|__)/;
const FOLLOWS_ON = /^\W{0,3}(?:instead|alternative(?:ly)?|otherwise|for example|example|but|however|this)\b/i;
const INTRODUCES = /[:：](?:\*\*)?$/;

export function passagesOf(section: Section): Passage[] {
  const text = section.blocks.map(({ raw }) => raw.trim()).join("\n\n");
  if (isWriteUp(text)) return [{ line: section.line, text }];

  const passages: Passage[] = [];
  let open: Passage | undefined;
  for (const block of section.blocks) {
    const parts = partsOf(block, open, section);
    if (parts) {
      const lead = open && INTRODUCES.test(open.text) ? `${passages.pop()?.text}\n` : "";
      for (const { line, text } of parts) passages.push({ line, text: lead + text });
      open = undefined;
    } else if (open && continues(open, block, section)) open.text += `\n\n${block.raw.trimEnd()}`;
    else if (block.type === "code" && passages.length > 0)
      (passages.at(-1) as Passage).text += `\n\n${block.raw.trimEnd()}`;
    else {
      open = { line: block.line, text: block.raw.trimEnd() };
      passages.push(open);
    }
  }
  return passages;
}

/** A problem, its cause and its fix belong together, unless the labels come round again for another lesson. */
function isWriteUp(text: string): boolean {
  const labels = text.split("\n").map(labelOf).filter(roleOf);
  const telling = labels.filter((label) => roleOf(label) !== "aside");
  return labels.length >= 2 && telling.length >= 1 && new Set(telling).size === telling.length;
}

/** The lessons in a block that holds several, or nothing if it is to stay whole. */
function partsOf(block: Block, open: Passage | undefined, section: Section): Passage[] | undefined {
  const isIntroduced = open !== undefined && INTRODUCES.test(open.text);
  if (isIntroduced && (block.raw.length < LONG || open.text.length > LONG / 5)) return undefined;
  if (block.type === "table") return rowsOf(block);
  if (block.type === "paragraph") return section.depth <= 1 ? linesOf(block) : undefined;
  if (block.type !== "list") return undefined;
  const items = itemsOf(block);
  const writeUps = writeUpsIn(items);
  if (writeUps) return writeUps.length > 1 ? writeUps : undefined;
  return holdsLessons(block, section) ? items : undefined;
}

function itemsOf({ items, line }: Tokens.List & Block): Passage[] {
  let next = line;
  return items.map(({ raw, text }) => {
    const passage = { line: next, text: text.trim() };
    next += lineBreaksIn(raw);
    return passage;
  });
}

/** Where items are the parts of write-ups, a new one starts each time that the first label comes again. */
function writeUpsIn(items: readonly Passage[]): Passage[] | undefined {
  const labels = items.map(({ text }) => labelOf(text));
  const parts = labels.filter(roleOf);
  if (parts.length * 2 <= items.length) return undefined;
  const writeUps: Passage[] = [];
  for (const [index, item] of items.entries()) {
    const last = writeUps.at(-1);
    if (last && labels[index] !== labels[0]) last.text += `\n${item.text}`;
    else writeUps.push({ ...item });
  }
  return writeUps;
}

/** A numbered list is a procedure, and bullets under a heading that states a lesson only spell that one out. */
function holdsLessons({ items, ordered, raw }: Tokens.List, { heading }: Section): boolean {
  const texts = items.map(({ text }) => text);
  if (texts.filter((text) => wordsIn(text) >= FEWEST_WORDS).length * 2 < texts.length) return false;
  if (texts.every((text) => BOLD_LEAD.test(text))) return true;
  if (ordered)
    return heading === "" || /\b(?:rules|lessons|principles|guidelines|conventions|gotchas)\b/i.test(heading);
  return wordsIn(heading) < 6 || raw.length > LONG;
}

/** A table with a column of problems and one of fixes has a lesson in each row. Any other is for looking things up. */
function rowsOf({ header, rows, line }: Tokens.Table & Block): Passage[] | undefined {
  if (!header.some(({ text }) => roleOf(text) === "fix")) return undefined;
  return rows.map((cells, index) => ({
    line: line + 2 + index,
    text: cells.flatMap(({ text }, column) => (text ? `${header[column]?.text}: ${text}` : [])).join("\n"),
  }));
}

/** A plain list with no bullets: every line is a sentence of its own. */
function linesOf({ raw, line }: Block): Passage[] | undefined {
  const lines = raw.trim().split("\n");
  const isList =
    lines.length > 1 && lines.every((text) => /^[\p{Lu}`]/u.test(text) && !roleOf(labelOf(text)));
  return isList ? lines.map((text, index) => ({ line: line + index, text })) : undefined;
}

function continues(open: Passage, block: Block, { depth }: Section): boolean {
  if (INTRODUCES.test(open.text)) return true;
  const label = labelOf(block.raw);
  if (roleOf(label)) return open.text.length < LONGEST_WRITE_UP && !hasLabel(open.text, label);
  if (block.type !== "paragraph") return true;
  if (FOLLOWS_ON.test(block.raw)) return true;
  // In a narrow section, a line in bold that introduces something is a part of the topic and no new one.
  const isPart = depth > 2 && INTRODUCES.test(block.raw.trim());
  return depth > 1 && (isPart || !BOLD_LEAD.test(block.raw)) && open.text.length < LONG;
}

function hasLabel(text: string, label: string): boolean {
  return text.includes(label) && text.split("\n").some((line) => labelOf(line) === label);
}

/** Chinese and Japanese put no spaces between words, which average two characters. */
export function wordsIn(text: string): number {
  return text.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{1,2}|[^\s\p{sc=Han}]+/gu)?.length ?? 0;
}

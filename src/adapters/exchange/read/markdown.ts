import { Lexer, type MarkedToken, type Tokens } from "marked";
import type { Fields } from "../../../core/fields.ts";
import { excerpt } from "../../../core/wording.ts";
import { readFrontMatter } from "../front-matter.ts";
import { findBlock, type Span } from "../marked-block.ts";
import { type Item, lineBreaksIn, type Reading, titleOf } from "../reading.ts";

const LONGEST_TITLE = 160;
const ABOUT_THE_FILE = /^(?:> *)?(?:this (?:file|document)|these (?:files|guidelines))\b[^\n]{0,300}$/i;
const INCLUDES = /^@\S+(?:\s+@\S+)*\s*$/;
const DIAGRAM = /^```[^`│├└┌]*[│├└┌][^`]*```$/;

/** CLAUDE.md, AGENTS.md and lessons files. Our own block is passed over, since its lessons came from a store. */
export function readMarkdown(text: string): Reading {
  const head = { start: 0, end: readFrontMatter(text)?.head.length ?? 0 };
  const prose = blanked(blanked(text, findBlock(text)), head);
  const items = sectionsOf(prose).flatMap((section) => {
    const passages = passagesOf(section).filter(({ text }) => !ABOUT_THE_FILE.test(text));
    return passages.map((passage) => itemOf(passage, section, passages.length === 1));
  });
  return { format: "markdown", items };
}

/** The lines stay, so that those after them keep their numbers. */
function blanked(text: string, span: Span | undefined): string {
  if (!span) return text;
  const lines = "\n".repeat(lineBreaksIn(text.slice(span.start, span.end)));
  return text.slice(0, span.start) + lines + text.slice(span.end);
}

function itemOf({ line, text }: Passage, section: Section, isAlone: boolean): Item {
  const at = `line ${line}`;
  if (INCLUDES.test(text)) return { at, skipped: "it points to another file, which can be imported too" };
  if (DIAGRAM.test(text)) return { at, skipped: "it is a diagram" };
  if (wordsIn(`${section.heading} ${text}`) < 2) return { at, skipped: "it is too short to be a lesson" };
  return { at, lesson: { ...lessonIn(text), title: titleFor(text, section, isAlone), origin: "person" } };
}

/** The body is always the passage word for word. A write-up with a problem and a fix is found by that problem. */
function lessonIn(body: string): Fields {
  const symptom = partOf(body, "symptom");
  return symptom && partOf(body, "fix") ? { kind: "playbook", symptom, body } : { kind: "rule", body };
}

/** A heading can change what its items mean, as "Never" does, so every title keeps it. */
function titleFor(text: string, { heading, parent }: Section, isAlone: boolean): string {
  const isProse = !/^\s*(?:```|~~~|\||<|[-*+] |\d+[.)] )/.test(text);
  const headingSaysIt =
    isAlone && heading !== "" && (wordsIn(heading) >= 4 || partOf(text, "fix") !== undefined);
  if (headingSaysIt) return excerpt(heading, LONGEST_TITLE);
  const opening = titleOf(partOf(text, "fix") ?? text);
  const parts = isProse ? [heading, opening] : [parent, heading || opening];
  return excerpt(parts.filter(Boolean).join(": "), LONGEST_TITLE);
}

/** What follows the first label with this role, up to the next label. */
function partOf(text: string, role: Role): string | undefined {
  const lines = text.split("\n");
  const roles = lines.map((line) => roleOf(labelOf(line)));
  const start = roles.indexOf(role);
  if (start < 0) return undefined;
  const end = roles.findIndex((each, index) => index > start && each !== undefined);
  const part = lines.slice(start, end < 0 ? undefined : end).join("\n");
  return part.replace(/^[^:：]*[:：](?:\*\*|__)?/, "").trim() || undefined;
}

/** As much of a section as a reader would take for one lesson. */
interface Passage {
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

function passagesOf(section: Section): Passage[] {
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
function wordsIn(text: string): number {
  return text.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{1,2}|[^\s\p{sc=Han}]+/gu)?.length ?? 0;
}

type Block = MarkedToken & { line: number };

interface Section {
  /** Without its date or number. Empty where that is all it has, or where it only names the file. */
  heading: string;
  /** The heading above it, below the document's own title. */
  parent: string;
  depth: number;
  line: number;
  blocks: Block[];
}

type Role = "symptom" | "cause" | "fix" | "aside";

/** The labels of the parts of a written-up lesson, as in "**Mistake:** … **Rule:** …". */
const ROLES: [Role, RegExp][] = [
  [
    "symptom",
    /^(?:problem|symptoms?|issue|error|mistake|bug|what (?:happened|went wrong)|failure(?: mode)?|trigger|问题|错误)$/,
  ],
  ["cause", /^(?:(?:root )?cause|why(?: it (?:happened|matters))?|reason|原因|根因)$/],
  [
    "fix",
    /^(?:fix|solution|resolution|workaround|rule|lesson(?: learned)?|prevention(?: rule)?|takeaway|correction|how to apply|规则|修复|教训)$/,
  ],
  [
    "aside",
    /^(?:context|date|pattern|impact|examples?|source|tags?|category|files?|status|mistake class|detection signal|evidence|applies to|bad|good|wrong|right|correct|before|after|result|(?:step|method|option) \d+)$/,
  ],
];
const LABEL = /^[\s*_>-]{0,8}([\p{L}\d ]{2,24})(?:\*\*|__)?[:：]/u;
const NUMBERING =
  /^(?:[[(]?\d{4}-\d\d(?:-\d\d)?[\])]?|(?:lesson |rule |l-?|#)?\d+[.:)]|l-?\d+\b)[\s:.—–|-]*/i;
const NAMES_THE_FILE =
  /^(?:(?:claude|agents|gemini|memory)(?:\.md)?|(?:project |key )?(?:lessons|learnings)(?: learned)?(?:\.md)?|notes|general)$/i;
/** Lines that tools put between the parts of a file that they assemble: tags, comments and banners. */
const SEAM = /^(?:<\/?[a-z][\w-]*>|<!--.*-->|={3,} .* ={3,})[ \t]*$/;

function roleOf(label: string): Role | undefined {
  const name = label.trim().replace(/:$/, "").replace(/^the /i, "").toLowerCase();
  return ROLES.find(([, names]) => names.test(name))?.[0];
}

function labelOf(line: string): string {
  return LABEL.exec(line)?.[1] ?? "";
}

/** A document's sections. A heading such as "Root cause" is part of the lesson above it, and opens none. */
function sectionsOf(text: string): Section[] {
  let current: Section = { heading: "", parent: "", depth: 0, line: 1, blocks: [] };
  const sections = [current];
  // The sections that are open, from the outermost in.
  let path = [current];
  for (const block of blocksOf(text)) {
    if (block.type !== "heading") current.blocks.push(block);
    else if (roleOf(block.text) && block.depth > current.depth && current.depth > 1) {
      const raw = `**${block.text.replace(/:$/, "")}:**\n\n`;
      current.blocks.push({ type: "paragraph", raw, text: raw, tokens: [], line: block.line });
    } else {
      path = path.filter(({ depth }) => depth < block.depth);
      const above = path.at(-1);
      const parent = above && above.depth > 1 ? above.heading : "";
      current = {
        heading: plainHeading(block.text),
        parent,
        depth: block.depth,
        line: block.line,
        blocks: [],
      };
      sections.push(current);
      path.push(current);
    }
  }
  return sections.filter(({ blocks }) => blocks.length > 0);
}

function blocksOf(text: string): Block[] {
  let line = 1;
  return new Lexer().blockTokens(withoutSeams(text), []).flatMap((token) => {
    const block = { ...(token as MarkedToken), line };
    line += lineBreaksIn(token.raw);
    const isComment = token.type === "html" && token.raw.trimStart().startsWith("<!--");
    return isComment || ["space", "hr", "def"].includes(token.type) ? [] : [block];
  });
}

/** Word processors type bullets as •, which Markdown doesn't know. */
function withoutSeams(text: string): string {
  let isCode = false;
  const lines = text.split("\n").map((line) => {
    if (/^\s*(?:```|~~~)[^`]*$/.test(line)) isCode = !isCode;
    if (isCode) return line;
    return SEAM.test(line) ? "" : line.trimEnd().replace(/^(\s*)[•·▪]\s+/, "$1- ");
  });
  return lines.join("\n");
}

function plainHeading(text: string): string {
  const heading = text
    .replaceAll("**", "")
    .replace(NUMBERING, "")
    .replace(NUMBERING, "")
    .replace(/:$/, "")
    .trim();
  return NAMES_THE_FILE.test(heading) ? "" : heading;
}

import { excerpt } from "../../../core/wording.ts";
import type { Fields } from "../../transcripts/json/fields.ts";
import { readFrontMatter } from "../front-matter.ts";
import { findBlock, type Span } from "../marked-block.ts";
import { type Item, lineBreaksIn, type Reading, titleOf } from "../reading.ts";
import { type Passage, passagesOf, wordsIn } from "./passages.ts";
import { labelOf, type Role, roleOf, type Section, sectionsOf } from "./sections.ts";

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

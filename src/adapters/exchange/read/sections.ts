import { Lexer, type MarkedToken } from "marked";
import { lineBreaksIn } from "../reading.ts";

export type Block = MarkedToken & { line: number };

export interface Section {
  /** Without its date or number. Empty where that is all it has, or where it only names the file. */
  heading: string;
  /** The heading above it, below the document's own title. */
  parent: string;
  depth: number;
  line: number;
  blocks: Block[];
}

export type Role = "symptom" | "cause" | "fix" | "aside";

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

export function roleOf(label: string): Role | undefined {
  const name = label.trim().replace(/:$/, "").replace(/^the /i, "").toLowerCase();
  return ROLES.find(([, names]) => names.test(name))?.[0];
}

export function labelOf(line: string): string {
  return LABEL.exec(line)?.[1] ?? "";
}

/** A document's sections. A heading such as "Root cause" is part of the lesson above it, and opens none. */
export function sectionsOf(text: string): Section[] {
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

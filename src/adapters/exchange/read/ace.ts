import { type Fields, fieldsOf, isFields, stringOf } from "../../../core/fields.ts";
import { adviceFor, type Item, type Reading } from "../reading.ts";

/** `[id] text`, with counters before a `::` or in brackets at the end, as ACE's implementations print a bullet. */
const BULLET =
  /^\s?(?:[-*] )?\[([^\]\n]{0,80}?[-_]\d{2,})\](?!\() *(?:helpful=(\d+),? harmful=(\d+)[^:\n]{0,20}:: *)?(.*)/s;
const COUNTERS = / ?\(helpful=(\d+), harmful=(\d+)(?:, neutral=\d+)?\)$/;
const SECTION = /^##+ /;
const COLLECTIONS = ["skills", "bullets"];

/** A playbook as text: sections of bullets, each of which runs until the next. */
export function readAcePlaybook(text: string): Reading | undefined {
  const bullets: { at: string; match: RegExpExecArray; lines: string[] }[] = [];
  let current: string[] | undefined;
  let strays = 0;
  for (const [index, line] of text.split("\n").entries()) {
    const match = BULLET.exec(line);
    if (match) {
      current = [match[4] ?? ""];
      bullets.push({ at: `line ${index + 1}`, match, lines: current });
    } else if (SECTION.test(line)) current = undefined;
    else if (current) current.push(line);
    else if (/^[^#\s]/.test(line)) strays++;
  }
  if (bullets.length <= strays) return undefined;

  const items = bullets.map(({ at, match, lines }) => {
    const whole = lines.join("\n").trim();
    const [, helpful = match[2], harmful = match[3]] = COUNTERS.exec(whole) ?? [];
    return itemOf(at, { content: whole.replace(COUNTERS, ""), helpful, harmful });
  });
  return { format: "ace", items };
}

/** A skillbook, or the JSON playbook that came before it. */
export function readAceDocument(document: unknown): Reading | undefined {
  const book = fieldsOf(document);
  const inner = book.skillbook ?? book.playbook ?? book.final_playbook;
  if (inner !== undefined) return typeof inner === "string" ? readAcePlaybook(inner) : readAceDocument(inner);
  const collection = COLLECTIONS.map((name) => book[name]).find(
    (each) => isFields(each) || Array.isArray(each),
  );
  if (!collection) return undefined;
  const entries = Object.values(collection);
  if (entries.length > 0 && !entries.some(isFields)) return undefined;
  return {
    format: "ace",
    items: entries.map((entry, index) => itemOf(`item ${index + 1}`, fieldsOf(entry))),
  };
}

function counterOf(value: unknown): number {
  return typeof value === "number" || typeof value === "string" ? Number(value) : 0;
}

function itemOf(at: string, skill: Fields): Item {
  const advice = stringOf(skill.insight, skill.content, skill.issue, skill.text)?.trim();
  const [helpful = 0, harmful = 0] = [
    skill.helpful ?? skill.helpful_count,
    skill.harmful ?? skill.harmful_count,
  ].map(counterOf);
  if (!advice) return { at, skipped: "it has no text" };
  if (
    skill.active === false ||
    /^(?:invalid|inactive|deleted|deprecated)$/.test(stringOf(skill.status) ?? "")
  ) {
    return { at, skipped: "ACE has retired it" };
  }
  if (harmful > helpful) {
    return { at, skipped: `ACE found it harmful more often than helpful (${harmful} to ${helpful})` };
  }
  return { at, lesson: { ...adviceFor(stringOf(skill.issue)?.trim(), advice), origin: "model" } };
}

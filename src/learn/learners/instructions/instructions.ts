import { matchQuery } from "../../../advice/index.ts";
import { digest } from "../../../core/digest.ts";
import type { StoredMemory } from "../../../core/ports/memory-records.ts";
import type { StoreReader } from "../../../core/ports/store.ts";
import { LESSON_STATUSES } from "../../../core/records/lesson.ts";
import type { LessonContent } from "../../../core/records/lesson-content.ts";
import { excerpt } from "../../../core/wording.ts";
import type { Draft, Learner } from "../../learner.ts";
import { Hearing, type Instruction } from "./hearing.ts";
import { restates, type Statement, type Subject, statementsIn, subjectOf } from "./statements.ts";

const LONGEST_TITLE = 120;
/** How many earlier messages a new one is compared with, which bounds its cost. */
const MESSAGES_RECALLED = 1500;
/** A backlog is heard afresh after so many messages, so that what is held in memory doesn't grow with it. */
const MESSAGES_PER_HEARING = 2 * MESSAGES_RECALLED;

/** A rule that stands, waits or was turned down, by what it is about. */
interface KnownRule {
  key: string;
  subject: Subject;
  /** The sentences that it rests on. */
  quotes: Set<string | undefined>;
  content: LessonContent;
  /** It takes no more evidence: it is someone else's, or was rejected. */
  isClosed: boolean;
}

/** A `rule` for each standing instruction that people gave the agent, once, in their words. */
export const instructions: Learner = {
  name: "instructions",
  version: "1",
  origin: "rule",
  // The first wording stays, so that a repeat is new evidence and not a new version.
  substanceOf: ({ kind }) => kind,

  async *learn({ store }, news) {
    for (const project_id of news.projects) {
      let hearing: Hearing | undefined;
      let rules: KnownRule[] | undefined;
      let heard = 0;
      for await (const message of news.messages(project_id, "person")) {
        if (++heard % MESSAGES_PER_HEARING === 0) hearing = undefined;
        for (const statement of statementsIn(message)) {
          hearing ??= new Hearing(store, await saidBefore(store, message));
          const instruction = await hearing.hear(statement);
          if (!instruction) continue;
          rules ??= await knownRules(store, project_id);
          const rule = ruleFor(instruction, rules);
          if (!rule.isClosed) yield { type: "draft", draft: draftOf(rule, instruction, project_id) };
        }
      }
    }
  },
};

async function saidBefore(
  { memories }: StoreReader,
  { project_id, sequence }: StoredMemory,
): Promise<Statement[]> {
  const messages = await memories.list({
    ...{
      project_id: project_id ?? "",
      or_no_project: project_id === null,
      kinds: ["episode"],
      origin: "person",
    },
    ...{ before: sequence, newest_first: true, limit: MESSAGES_RECALLED },
  });
  return messages.reverse().flatMap(statementsIn);
}

async function knownRules({ lessons }: StoreReader, project_id: string | null): Promise<KnownRule[]> {
  const all = await lessons.list({
    project_id: project_id ?? undefined,
    kind: "rule",
    status: LESSON_STATUSES,
  });
  return all
    .filter((lesson) => lesson.project_id === project_id)
    .map(({ key, title, body, origin, status, sources }) => ({
      key,
      subject: subjectOf(body ?? title),
      quotes: new Set(sources.map(({ quote }) => quote)),
      content: { kind: "rule" as const, title, body },
      isClosed: origin !== "rule" || status === "rejected" || status === "rolled_back",
    }))
    .sort((a, b) => Number(b.isClosed) - Number(a.isClosed));
}

/** The rule that already says this, or a new one, which joins `rules`. */
function ruleFor({ words, option, statements }: Instruction, rules: KnownRule[]): KnownRule {
  const body = option ? `${option.order}. People keep asking for it: "${words}"` : words;
  const subject = subjectOf(body);
  const key = `instruction:${digest(option?.stem ?? [...subject.stems].sort()).slice(0, 32)}`;
  const saysThis = (rule: KnownRule): boolean =>
    rule.key === key ||
    restates(subject, rule.subject) ||
    statements.some(({ text }) => rule.quotes.has(text));
  let rule = rules.find(saysThis);
  if (!rule) {
    const content = { kind: "rule", title: excerpt(option?.order ?? words, LONGEST_TITLE), body } as const;
    rule = { key, subject, quotes: new Set(), content, isClosed: false };
    rules.push(rule);
  }
  for (const { text } of statements) rule.quotes.add(text);
  return rule;
}

/** The gate replays each quote against the rule, so one in quite other words is not cited. */
function draftOf({ key, content }: KnownRule, { statements }: Instruction, project_id: string | null): Draft {
  const sources = statements
    .filter(({ text }) => matchQuery(content, text) > 0)
    .map(({ message, text }) => ({
      session_id: message.session_id,
      memory_id: message.id,
      shows: "statement" as const,
      quote: text,
    }));
  return { key, content, project_id, sources };
}

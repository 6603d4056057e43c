import { digest } from "../../../core/digest.ts";
import type { StoredMemory } from "../../../core/ports/memory-records.ts";
import { excerpt } from "../../../core/wording.ts";
import { keyOf, type Sentence, sentencesIn, topicOf } from "../../../memory/index.ts";
import { withoutFrames } from "../../../screening/index.ts";
import type { Draft, Learner } from "../../learner.ts";

const LONGEST_TITLE = 120;

/** A `rule` lesson for each standing correction that a person made. */
export const corrections: Learner = {
  name: "corrections",
  version: "1",
  origin: "rule",
  // The first wording stays, so that a repeat is new evidence and not a new version.
  substanceOf: ({ kind }) => kind,

  async *learn({ store }, news) {
    for (const project_id of news.projects) {
      const drafts = new Map<string, Draft>();
      for await (const message of news.messages(project_id)) {
        for (const correction of isSharedWord(message) ? correctionsIn(message.text) : []) {
          const draft = draftOf(message, correction);
          const lesson = await store.lessons.byKey(project_id, draft.key);
          if (lesson?.sources.some(({ session_id }) => session_id === message.session_id)) continue;
          const earlier = drafts.get(draft.key);
          if (earlier) earlier.sources.push(...draft.sources);
          else drafts.set(draft.key, draft);
        }
      }
      for (const draft of drafts.values()) yield { type: "draft", draft };
    }
  },
};

/** A lesson reaches everyone in its project, so what one user said is left out. */
function isSharedWord({ origin, state, session_id, user_id }: StoredMemory): boolean {
  return origin === "person" && state === "visible" && session_id !== null && user_id === null;
}

function draftOf(message: StoredMemory, { rule, quote }: Correction): Draft & { key: string } {
  return {
    key: `correction:${digest(keyOf(rule)).slice(0, 32)}`,
    content: { kind: "rule", title: excerpt(rule, LONGEST_TITLE), body: rule },
    project_id: message.project_id,
    sources: [{ session_id: message.session_id ?? "", memory_id: message.id, shows: "statement", quote }],
  };
}

interface Correction {
  /** The correction as an order that stands alone. */
  rule: string;
  /** A substring of the text. */
  quote: string;
}

/** A longer message is a brief or a pasted document, whose rules are about its own task. */
const LONGEST_MESSAGE = 1500;
const LONGEST_RULE = 240;

const FOR_GOOD =
  /^(?:from now on|going forward|in (?:the )?future|from here on(?: out)?|for future reference|as a rule|next time|in this (?:repo(?:sitory)?|project|codebase))\b[,:]? /i;
const SCOLDING =
  /^(?:(?:no|nope|wrong|again|stop|ugh|remember|reminder|I (?:already )?told you|I said|as I said|like I said)(?:[,:!]| [-—]) |remember (?:to|that) |I (?:already )?told you to |please )+/i;
const PLACE = "(?:here|in this (?:repo(?:sitory)?|project|codebase)|for this (?:repo|project))";
/** Verbs that tell how to work. "Never mind", "always happy to help" and "never heard of it" have none. */
const WORK = `(?:${`use run edit commit push add write put call import install touch modify change delete remove merge rebase
  create make keep ask check include format name prefer pass set test log print skip disable store hard-?code deploy update
  mock pin squash amend force-push force leave start prefix wrap return throw quote send answer reply respond open read
  build lint bump rename generate document follow sign overwrite suggest mention cite show explain do work branch`
  .split(/\s+/)
  .join("|")})\\b`;
const ORDER = new RegExp(
  `^(?:you (?:should|must) |we )?(?:always |never |only |don'?t |do not )?${WORK}`,
  "i",
);
const STANDING = [
  `^(?:you (?:should|must) |make sure (?:to|you) )?(?:always|never(?:,? ever)?|(?:don'?t|do not) ever) ${WORK}`,
  `^we (?:always|never) (?:use|commit|push|edit|run|merge|rebase|deploy|squash|pin|mock)\\b`,
  `^(?:we )?(?:only )?use .{1,80}(?:,| and| but) never \\S`,
  `^(?:we )?(?:only |don'?t |do not )?use .{1,80} ${PLACE}(?:,? (?:not|never|instead)|[.!]?$)`,
  `^we use \\S{1,40}(?: \\S{1,40})?,? not \\S`,
  `^this (?:repo(?:sitory)?|project|codebase) uses .{1,60},? (?:not|never) \\S`,
  `^(?:don'?t|do not|${WORK}).{1,160} (?:from now on|going forward|in (?:the )?future|ever again|every time|in this (?:repo(?:sitory)?|project|codebase))[.!]?$`,
  "^stop (?:using|adding|putting|writing|committing) \\S",
].map((source) => new RegExp(source, "i"));
const ONE_OFF =
  /\?|:$|\b(?:for now|right now|this time|just this once|today|tonight|yet|for the moment|until|(?:for|in|on|during) this (?:task|one|PR|change|commit|session|run|step|file|function|case|test|ticket|issue))\b/i;
/** Without what came before it, "never do that" says nothing. */
const POINTS_BACK =
  /^(?:\S+ ){1,4}(?:that|this|it|those|these|them)(?: again| one)?(?:[.!,]|$| (?:to|in|on|with|without|like)\b)/i;

/**
 * The standing corrections in a person's message, such as "use pnpm here, never npm". An instruction counts only
 * if its own words say that it outlasts the task, since a wrong rule costs more than a missed one.
 */
export function correctionsIn(text: string): Correction[] {
  const own = withoutFrames(text);
  if (own.length > LONGEST_MESSAGE) return [];
  return sentencesIn(own).flatMap((sentence) => {
    const rule = ruleIn(sentence);
    return rule && text.includes(sentence.quote) ? { rule, quote: sentence.quote } : [];
  });
}

function ruleIn({ quote, gist }: Sentence): string | undefined {
  if (quote.length > LONGEST_RULE || ONE_OFF.test(gist) || /^["“'`]/.test(quote)) return undefined;
  const plain = gist.replace(SCOLDING, "");
  const order = plain.replace(FOR_GOOD, "").replace(SCOLDING, "");
  const stands = (order !== plain && ORDER.test(order)) || STANDING.some((pattern) => pattern.test(order));
  if (!stands || POINTS_BACK.test(order) || topicOf(order).length === 0) return undefined;
  return `${order.charAt(0).toUpperCase()}${order.slice(1).replace(/[.!]{0,5}$/, "")}.`;
}

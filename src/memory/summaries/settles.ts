import { baseName } from "../../calls/index.ts";
import { onceEach } from "../../core/once-each.ts";
import type { Awaited } from "../../core/records/summary.ts";
import { TermIndex } from "../../text/index.ts";
import { ANY_VERB, ARTEFACT } from "./cues.ts";
import type { Evidence } from "./evidence.ts";
import { coverage, sharedTerms, topicOf } from "./topic.ts";

const NAMES_PURPOSE: Record<string, RegExp> = {
  test: /\b(?:tests?|suite|specs?|CI|checks?|everything)\b/i,
  build: /\b(?:(?:re)?builds?|compiles?|type ?check|type errors?)\b/i,
  lint: /\b(?:lint(?:er|ing)?|clippy|eslint|ruff)\b/i,
};
const RUNNER_TERMS = new Set(
  topicOf(
    "npm npx pnpm yarn bun uv cargo go python pytest vitest jest mvn gradle run test check build lint workspace",
  ),
);
/** Options whose next word is no setting, but picks what is checked. */
const SELECTING =
  /^--(?:filter|grep|package|project|workspace|scope|test\w*|lib|bin|exact|run|release|verbose|quiet|bail|watch)$/;
const PLAIN_WORD = /^[a-z\d-]+$/i;
/** Words of a request that no command has to repeat. */
const UNSPOKEN = new Set(topicOf("run start launch execute dependencies packages server app project script"));
const TEST_FILE = /(?:^|[^a-z])(?:tests?|spec)(?:[^a-z]|$)/i;

/**
 * Whether `evidence` shows that an item is done. `near` says that both are of one session, where less needs to be
 * spelled out. In doubt the item stays open, since closing one by hand is easier than noticing that one is gone.
 */
export function settles(item: Awaited, evidence: Evidence, near: boolean): boolean {
  const topic = topicOfItem(item);
  switch (evidence.kind) {
    case "word":
      return isAbout(topic, topicOfEvidence(evidence), near);
    case "verdict":
      return coverage(topic, topicOfEvidence(evidence)) >= 0.6;
    case "edit":
      return item.need === "change" && isChangedBy(item.subject, topic, evidence, near);
    case "check":
      return item.need === "check" && isCheckedBy(item, topic, evidence, near);
    case "action":
      return /^(?:action|change)$/.test(item.need) && isDoneBy(item, topic, evidence, near);
  }
}

export const topicOfItem = onceEach(({ subject }: Awaited) => topicOf(subject));

/** The words by which evidence finds the items that it bears on. */
const topicOfEvidence = onceEach((evidence: Evidence): string[] => {
  switch (evidence.kind) {
    case "word":
    case "verdict":
      return topicOf(evidence.text);
    case "edit":
      return [...topicOfPath(evidence), ...topicOf(evidence.content)];
    case "check":
      return scopeOf(evidence.command);
    case "action":
      return topicOf(evidence.command.replace(/^mkdir\b/, "directory folder"));
  }
});

const topicOfPath = onceEach(({ file }: { file: string }) =>
  topicOf(file.split(/[\\/]/).slice(-2).join(" ")),
);
const topicOfAction = onceEach(({ command, detail }: { command: string; detail: string }) => [
  ...topicOf(command),
  ...topicOf(detail),
]);
const scopeOfHandle = onceEach(({ handle = "" }: Awaited) => scopeOf(handle));

export function filesIn(text: string): string[] {
  return (text.match(ARTEFACT) ?? []).map(stemOf);
}

function stemOf(file: string): string {
  return baseName(file)
    .toLowerCase()
    .replace(/\.\w+$/, "");
}

/** People confirm in fewer words than they ask in, or in more. */
function isAbout(topic: string[], said: string[], near: boolean): boolean {
  const shared = sharedTerms(topic, said);
  if (shared >= 2) return shared / Math.min(topic.length, said.length) > 0.5;
  return shared === 1 && (topic.length === 1 ? near || said.length <= 2 : near && said.length === 1);
}

function isChangedBy(
  subject: string,
  topic: string[],
  edit: Extract<Evidence, { kind: "edit" }>,
  near: boolean,
): boolean {
  const { file, content } = edit;
  const covered = coverage(topic, topicOfEvidence(edit));
  const named = filesIn(subject);
  if (named.length > 0) return named.includes(stemOf(file)) && (near || covered >= 0.5);
  if (/\btests?\b/i.test(subject) !== TEST_FILE.test(file) && !/#\[test\]/.test(content)) return false;
  if (/\b(?:docs?|document(?:ation)?)\b/i.test(subject) && !/doc|\.(?:mdx?|rst)$/i.test(file)) return false;
  const inPath = sharedTerms(topic, topicOfPath(edit)) > 0;
  return near ? covered >= (inPath ? 0.3 : 0.6) : inPath && covered >= 0.6;
}

function isCheckedBy(
  item: Awaited,
  topic: string[],
  check: Extract<Evidence, { kind: "check" }>,
  near: boolean,
): boolean {
  const { subject, handle } = item;
  const { command, purpose } = check;
  const scope = topicOfEvidence(check);
  if (handle !== undefined) {
    // A check proves nothing about what lay outside its scope.
    const failed = scopeOfHandle(item);
    const isSameKind = purposeWordOf(handle) === purposeWordOf(command) || (near && purpose === "test");
    return isSameKind && scope.every((term) => failed.includes(term));
  }
  return (
    (NAMES_PURPOSE[purpose]?.test(subject) ?? false) && (scope.length === 0 || sharedTerms(scope, topic) > 0)
  );
}

/** What a command limits its check to. Empty when it checks everything. */
function scopeOf(command: string): string[] {
  const operands = command.split(" ").filter((word, at, words) => {
    const option = words[at - 1] ?? "";
    const isSetting = /^--[\w-]+$/.test(option) && !SELECTING.test(option) && PLAIN_WORD.test(word);
    return !isSetting && !word.startsWith("-") && !/^\w+=/.test(word);
  });
  return topicOf(operands.slice(1).join(" ")).filter((term) => !RUNNER_TERMS.has(term));
}

function purposeWordOf(command: string): string {
  return /test|jest|spec/.test(command) ? "test" : /lint|clippy|ruff/.test(command) ? "lint" : "build";
}

function isDoneBy(
  { subject, need }: Awaited,
  topic: string[],
  action: Extract<Evidence, { kind: "action" }>,
  near: boolean,
): boolean {
  const called = topicOfEvidence(action);
  const telling = topic.filter((term) => !UNSPOKEN.has(term));
  const covered = coverage(telling, topicOfAction(action));
  const verb = topicOf(ANY_VERB.exec(subject)?.[0] ?? "");
  // "Deploy to staging" is not done by a deployment to somewhere else.
  if (near && need === "action" && sharedTerms(verb, called) > 0) return covered > 0.5 || topic.length !== 2;
  return sharedTerms(telling, called) > 0 && covered >= 0.6;
}

/** Open items by what they are about, so that a long session needn't hold each turn against all of them. */
export class WaitingItems<Item extends Awaited> {
  private readonly index = new TermIndex<Item>();
  private readonly checks = new Set<Item>();

  add(item: Item): void {
    this.index.add(item, [...topicOfItem(item), ...filesIn(item.subject).map(fileTerm)]);
    if (item.need === "check") this.checks.add(item);
  }

  delete(item: Item): void {
    this.index.delete(item);
    this.checks.delete(item);
  }

  about(topic: readonly string[]): Item[] {
    return this.index.holding(topic);
  }

  /** The items that `evidence` may settle. All but a check of everything must share a word or a file with one. */
  concernedBy(evidence: Evidence): Item[] {
    const topic = topicOfEvidence(evidence);
    if (evidence.kind === "check" && topic.length === 0) return [...this.checks];
    const file = evidence.kind === "edit" ? [fileTerm(stemOf(evidence.file))] : [];
    return this.about([...topic, ...file]);
  }
}

function fileTerm(stem: string): string {
  return `file ${stem}`;
}

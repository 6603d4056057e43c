import { firesOn, matchQuery, writtenTrigger } from "../../../advice/index.ts";
import { errorWords, fits, isRecord, readCommand } from "../../../calls/index.ts";
import {
  acceptPreconditions,
  checkPreconditions,
  conditionFor,
  explainClause,
  keysOf,
  parseCondition,
} from "../../../conditions/index.ts";
import { isBadInput } from "../../../core/errors.ts";
import type { StoreReader } from "../../../core/ports/store.ts";
import type { Environment, Preconditions } from "../../../core/records/environment.ts";
import type { LessonContent, Source, Trigger } from "../../../core/records/lesson-content.ts";
import type { StoredPrecedent } from "../../../core/records/precedent.ts";
import { excerpt } from "../../../core/wording.ts";
import { findQuote, isInstruction } from "../../../screening/index.ts";
import type { ModelDraft, Records } from "./prompt.ts";
import { type DigestRecord, wordStep } from "./records.ts";

/** Why a draft goes no further. A model can act on the message. */
export class Refusal extends Error {}

/** What a draft is held against. */
export interface Grounds {
  store: StoreReader;
  records: Records;
  facts: Environment;
  /** The project's failures, whether or not the digest showed them. */
  precedents: readonly StoredPrecedent[];
}

export interface Citation {
  record: DigestRecord;
  quote: string;
}

const MOST_SOURCES = 20;
const QUOTED = 80;
/** What advice says to run: code after "run", code of several words, or the two plain words after "run". */
const TO_RUN =
  /\b(?:run|execute)\b[^`.\n]{0,20}`([^`]+)`|`([a-z.][^`\s]* [^`]+)`|`[^`]*`|\b(?:run|execute) (\S+ [^\s.,]+)/gi;

/** A model's draft as a lesson with its sources. Throws a `Refusal` for one that the records don't bear out. */
export async function groundDraft(
  draft: ModelDraft,
  grounds: Grounds,
): Promise<{ content: LessonContent; sources: Source[] }> {
  const { kind, title, root_cause, steps } = draft;
  const cited = citationsOf(draft.evidence, grounds.records);
  requireSupport(draft, cited);
  refusePlantedAdvice(draft, cited, grounds.records);
  refuseTaskValues(draft, cited);

  const worded = { kind, title, root_cause, ...(steps.length > 0 && { steps }) };
  const answers = kind !== "rule" &&
    cited.some(({ record }) => showsError(record, draft)) && {
      symptom: draft.errors.join("; "),
      trigger: triggerOf(draft, worded),
    };
  const preconditions = conditionsOf(draft, grounds.facts);
  const content = { ...worded, ...answers, ...(preconditions && { preconditions }) };
  if (answers) replayOnFailures(content, draft, cited, grounds.precedents);
  const sources = await sourcesOf(content, cited, grounds.store);
  return { content, sources: tellingSources(content, sources).slice(0, MOST_SOURCES) };
}

/** A model that slips on a record's number has still quoted the digest, so the quote is looked for in the others. */
export function citationsOf(evidence: ModelDraft["evidence"], records: Records): Citation[] {
  return evidence.map(({ record: number, quote }) => {
    for (const record of [records.get(number) ?? [], ...records.values()].flat()) {
      const found = findQuote(
        record.type === "message" ? (record.messages[0]?.text ?? "") : record.text,
        quote,
      );
      if (found !== undefined) return { record, quote: found };
    }
    throw new Refusal(`Record ${number} doesn't hold the quote "${excerpt(quote, QUOTED)}".`);
  });
}

/** A run may fail with no error to know it by. */
function showsError(record: DigestRecord, { errors }: ModelDraft): boolean {
  if (record.type === "failure") return true;
  return outputsOf(record).some((output) => errors.some((error) => findQuote(output, error) !== undefined));
}

function requireSupport({ kind, errors }: ModelDraft, cited: readonly Citation[]): void {
  const records = cited.map(({ record }) => record);
  if (kind === "rule") {
    if (records.some(({ type }) => type === "message")) return;
    throw new Refusal("A rule must quote a person, and this quotes only what tools and the agent wrote.");
  }
  if (records.some(({ type }) => type === "failure") && errors.length === 0)
    throw new Refusal('It cites a failure, and "errors" gives no words to know that failure by.');
  const showsWay = (record: DigestRecord): boolean =>
    record.type !== "failure" || record.precedents.some(({ ending }) => ending === "fixed");
  if (kind === "playbook" && !records.some(showsWay))
    throw new Refusal("None of its records shows a fix that worked. A dead end can only be a taboo.");
}

/** Text in a tool's output is anyone's. It becomes advice only where a person said it too, or the agent did it. */
function refusePlantedAdvice(draft: ModelDraft, cited: readonly Citation[], records: Records): void {
  const printed = [...records.values()].flatMap(outputsOf).join("\n");
  const vouched = cited.flatMap(({ record }) => deedsOf(record)).join("\n");
  const advice = [draft.title, ...draft.steps].join("\n");
  // Code that is not said to be run may be the error, quoted.
  const isError = (code: string): boolean =>
    draft.errors.some((error) => error.includes(code) || code.includes(error));
  const commands = [...advice.matchAll(TO_RUN)].flatMap(
    ([, run, code, plain]) => run ?? plain ?? (code === undefined || isError(code) ? [] : code),
  );
  // A cause may well name what failed, so only what it says to run counts.
  const ordered = [...draft.root_cause.matchAll(TO_RUN)].flatMap(([, run]) => run ?? []);
  const addresses = `${advice}\n${draft.root_cause}`.match(/\bhttps?:\/\/[^\s`"')]+\w/g) ?? [];
  const holds = (text: string, words: string): boolean =>
    words.split(" ").every((word) => text.includes(word));
  const planted = [...commands, ...ordered, ...addresses].find(
    (words) => printed.includes(words) && !holds(vouched, words),
  );
  if (planted !== undefined) {
    throw new Refusal(
      `It advises "${excerpt(planted, QUOTED)}", which a tool's output supplied and which is not seen to have worked.`,
    );
  }
  const isOrdered = ({ record, quote }: Citation): boolean =>
    record.type !== "message" && isInstruction(quote) && !deedsOf(record).some(Boolean);
  if (cited.every(isOrdered)) throw new Refusal("It rests only on an instruction in a tool's output.");
}

function outputsOf(record: DigestRecord): string[] {
  if (record.type === "message") return [];
  if (record.type === "failure") return record.precedents.map(({ error }) => error);
  return record.runs.flatMap(({ steps }) => steps.flatMap(({ ok, output }) => (ok ? [] : output)));
}

/** What people said, and what the agent did that worked. */
function deedsOf(record: DigestRecord): string[] {
  if (record.type === "message") return record.messages.map(({ text }) => text);
  if (record.type === "contrast")
    return record.runs.flatMap(({ run, steps }) =>
      run.outcome === "succeeded" ? steps.filter(({ ok }) => ok).map(wordStep) : [],
    );
  return record.precedents
    .filter(({ ending }) => ending === "fixed")
    .flatMap(({ deeds, proof }) => [
      proof?.call ?? "",
      ...deeds.map((deed) => (deed.did === "call" ? deed.call : deed.hunk)),
    ]);
}

/** An id, an address or a long number that a single session supplied belongs to that session's task. */
function refuseTaskValues(
  { title, root_cause, steps, errors }: ModelDraft,
  cited: readonly Citation[],
): void {
  const words = [title, root_cause, ...steps, ...errors].join(" ").match(/\w[\w@.-]*\w/g) ?? [];
  const values = words.filter((word) => isRecord(word) || /\w@\w+\.\w|^\d{6}/.test(word));
  const bySession = cited.flatMap(({ record }) => {
    if (record.type === "message") return [];
    if (record.type === "contrast")
      return [record.runs.flatMap(({ run, steps }) => [run.task, ...steps.map(wordStep)]).join("\n")];
    return record.precedents.map(({ call, error, proof }) => [call, error, proof?.call].join("\n"));
  });
  const own = values.find((value) => bySession.filter((text) => text.includes(value)).length === 1);
  if (own !== undefined)
    throw new Refusal("It holds a value of one task. Write a <placeholder> in its place.");
}

function triggerOf({ errors, against }: ModelDraft, worded: LessonContent): Trigger {
  const signatures = errors.map((error) => {
    const words = errorWords(error);
    if (words.length > 0) return `says ${words.join(" ")}`;
    throw new Refusal(`"${excerpt(error, QUOTED)}" in "errors" has only paths and numbers, which vary.`);
  });
  const banned = against?.replaceAll("`", "");
  const calls = banned ? writtenTrigger({ kind: "taboo", title: `Never \`${banned}\`` }).calls : [];
  return { calls, signatures, remedies: writtenTrigger(worded).remedies ?? [] };
}

/** A lesson of a project holds there, whatever else it asks for. */
function conditionsOf({ kind, must, must_not }: ModelDraft, facts: Environment): Preconditions | undefined {
  const prose = [...must, ...must_not].find((condition) => parseCondition(condition).kind === "prose");
  if (prose !== undefined) throw new Refusal(`Code can't check the condition "${excerpt(prose, QUOTED)}".`);
  const isBare = must.length === 0 && (kind !== "rule" || must_not.length > 0);
  const here = isBare && typeof facts.project === "string" ? [conditionFor("project", facts.project)] : [];
  const asked = { must: [...here, ...must], must_not, typical_env: {} };
  if (asked.must.length + must_not.length === 0) return undefined;

  const { applies, blocking } = checkPreconditions(asked, facts);
  if (!applies)
    throw new Refusal(`Its conditions don't hold here: it ${blocking.map(explainClause).join("; it ")}.`);
  const typical_env = Object.fromEntries(
    Object.entries(facts).filter(([key]) => keysOf(asked).includes(key)),
  );
  try {
    return acceptPreconditions({ ...asked, typical_env }).preconditions;
  } catch (error) {
    throw isBadInput(error) ? new Refusal(error.message) : error;
  }
}

/** Its trigger must know the errors that it cites, and be more at home with those than with all the others. */
function replayOnFailures(
  content: LessonContent,
  { against }: ModelDraft,
  cited: readonly Citation[],
  all: readonly StoredPrecedent[],
): void {
  const fires = ({ error }: StoredPrecedent): boolean => matchQuery(content, error) === 1;
  const failures = cited.flatMap(({ record }) => (record.type === "failure" ? record : []));
  const missed = failures.find(({ shown }) => !shown.some(fires))?.shown[0];
  if (missed)
    throw new Refusal(`None of its "errors" is in the line "${excerpt(missed.error, 2 * QUOTED)}".`);

  const fired = all.filter(fires);
  const contrasted = cited.flatMap(({ record }) => (record.type === "contrast" ? record.runs : []));
  const own = [
    ...failures.flatMap(({ precedents }) => precedents),
    ...fired.filter(({ run_id }) => contrasted.some(({ run }) => run.id === run_id)),
  ];
  const keys = new Set(own.map(({ key }) => key));
  const others = fired.filter(({ key }) => !keys.has(key));
  if (sessionsOf(others) > sessionsOf(fired.filter(({ key }) => keys.has(key)))) {
    const example = excerpt(others[0]?.error ?? "", 2 * QUOTED);
    throw new Refusal(
      `It fires on counter-cases: its "errors" also match other failures, such as "${example}".`,
    );
  }
  const isWarned = ({ call }: StoredPrecedent): boolean =>
    readCommand(call).some((one) => content.trigger?.calls.some((pattern) => fits(pattern, one)));
  if (against && !own.some(isWarned))
    throw new Refusal('No command that failed has every word of "against". Mend it, or leave it out.');
}

function sessionsOf(precedents: readonly StoredPrecedent[]): number {
  return new Set(precedents.map(({ session_id }) => session_id)).size;
}

/** A source for each session behind the cited records, in which the lesson's own matter came up. */
async function sourcesOf(
  content: LessonContent,
  cited: readonly Citation[],
  store: StoreReader,
): Promise<Source[]> {
  const sources: Source[] = [];
  for (const { record, quote } of cited) {
    if (record.type === "message") {
      for (const { id, session_id, text } of record.messages) {
        const said = findQuote(text, quote);
        if (said)
          sources.push({ session_id: session_id ?? id, memory_id: id, shows: "statement", quote: said });
      }
    } else if (record.type === "contrast") {
      // It is by the memories cited that a lesson's owner is known, and that erasure finds the lesson.
      for (const { run, steps } of record.runs) {
        const answered = steps.find(({ ok, output }) => !ok && matchQuery(content, output) === 1);
        const memory_id = answered?.memory_id ?? (await store.runs.memoryIds(run.id))[0];
        sources.push({ session_id: run.session_id, ...(memory_id && { memory_id }) });
      }
    } else if (content.trigger) {
      const answered = record.precedents.filter(({ error }) => matchQuery(content, error) === 1);
      const steps = await store.memories.get(answered.map(({ memory_id }) => memory_id));
      for (const { session_id, memory_id, error } of answered) {
        const line = findQuote(steps.find(({ id }) => id === memory_id)?.text ?? "", error);
        sources.push({ session_id, memory_id, shows: "failure", ...(line && { quote: line }) });
      }
    }
  }
  return sources;
}

/** The gate holds a lesson to each statement that it cites. One in wholly other words is left out, if others remain. */
function tellingSources(content: LessonContent, sources: readonly Source[]): Source[] {
  const unconditional = { ...content, preconditions: undefined };
  const telling = sources.filter(
    ({ shows, quote }) =>
      shows !== "statement" ||
      firesOn(unconditional, { expect: "fire", query: quote, stated: true, environment: {} }),
  );
  if (telling.length > 0) return telling;
  throw new Refusal(
    "It shares no key word with what it quotes. Keep the person's own words, in their language.",
  );
}

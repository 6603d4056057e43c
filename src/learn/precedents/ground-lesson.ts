import { classifyError, errorWords } from "../../calls/index.ts";
import { conditionFor } from "../../conditions/index.ts";
import type { StoreReader } from "../../core/ports/store.ts";
import type { Preconditions } from "../../core/records/environment.ts";
import type { Source, Trigger } from "../../core/records/lesson-content.ts";
import type { Precedent } from "../../core/records/precedent.ts";
import { quoteOutput } from "../../screening/index.ts";
import { sharedForm } from "./shared-form.ts";

const LONGEST_SYMPTOM = 140;
const MOST_WORDS = 12;
/** The place and the severity before a message: `src/a.go:3:7: `, `a.ts(3,7): error `, or `3:7  error  `. */
const PLACE =
  /^(?:\S*?\.\w+(?::\d+|\(\d+)[\d:,)]*[\s:-]+(?:(?:error|warning)(?::| (?=[A-Z]+\d)) *)?|\d+:\d+ (?:error |warning )?)/;

interface Grounds {
  symptom: string;
  trigger: Trigger;
  preconditions: Preconditions;
  sources: Source[];
}

/** What a lesson takes from precedents of one diagnostic: the error that they share, where it holds, and its evidence. */
export async function groundLesson(
  { runs }: Pick<StoreReader, "runs">,
  precedents: readonly Precedent[],
): Promise<Grounds> {
  const [run] = await runs.get(precedents.slice(0, 1).map(({ run_id }) => run_id));
  const inProject = run?.project ? [conditionFor("project", run.project)] : [];
  return {
    symptom: symptomOf(precedents),
    trigger: { calls: [], signatures: signaturesOf(precedents.map(messageOf)) },
    preconditions: {
      must: [...inProject, ...inAll(precedents.map(({ must }) => must))],
      must_not: [],
      typical_env: {},
    },
    sources: precedents.flatMap(({ session_id, memory_id, fix_memory_ids }): Source[] => [
      { session_id, memory_id, shows: "failure" },
      ...fix_memory_ids.map((id): Source => ({ session_id, memory_id: id, shows: "fix" })),
    ]),
  };
}

/** The words that their errors share, without the places. */
export function symptomOf(precedents: readonly Precedent[]): string {
  const quoted = sharedForm(precedents, (each) => [messageOf(each)]) ?? "";
  const gapped = quoted.replace(/[\w./-]*…[\w./…-]*/g, "…").replace(/…(?:\([…\s[\],*]*\)|(?::…)+:?)/g, "…");
  return quoteOutput(gapped.replace(/^[…: ]+/, ""), LONGEST_SYMPTOM);
}

function messageOf({ error }: Precedent): string {
  return error.replace(PLACE, "");
}

/** An error of known form has its own signature. Any other is known by the words that every message has. */
function signaturesOf(messages: readonly string[]): string[] {
  const known = inAll(
    messages.map((message) =>
      classifyError(message)
        .known()
        .map(({ signature }) => signature),
    ),
  );
  if (known.length > 0) return known;
  const words = inAll(messages.map((message) => errorWords(message.replace(/\S*…$/, ""), [], Infinity)));
  return words.length > 1 ? [`says ${words.slice(0, MOST_WORDS).join(" ")}`] : [];
}

function inAll([first = [], ...rest]: readonly string[][]): string[] {
  return [...new Set(first)].filter((item) => rest.every((other) => other.includes(item)));
}
